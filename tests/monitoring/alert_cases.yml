# For `promtool test rules`. A lone "0x5", which is six zeros, needs quotes or YAML reads it as a number.
rule_files:
  - ../../monitoring/prometheus/recording.yml
  - ../../monitoring/prometheus/alerts.yml
evaluation_interval: 1m
group_eval_order: [puzzlefarm-recording, puzzlefarm-alerts]

tests:
  - name: an outage fires, and a restart does not
    interval: 1m
    input_series:
      - {series: 'up{job="puzzlefarm"}', values: 1x4 0 0 1x2 0x5}
    alert_rule_test:
      - {alertname: MonitorOrBankDown, eval_time: 4m, exp_alerts: []}
      - {alertname: MonitorOrBankDown, eval_time: 6m, exp_alerts: []}
      - alertname: MonitorOrBankDown
        eval_time: 12m
        exp_alerts: &down
          - exp_labels: {severity: critical, job: puzzlefarm}
            exp_annotations: {summary: "The monitor is down, or cannot read the bank."}

  - name: a Prometheus that does not scrape the monitor says so
    interval: 1m
    input_series:
      - {series: 'up{job="other"}', values: 1x5}
    alert_rule_test:
      - {alertname: MonitorOrBankDown, eval_time: 5m, exp_alerts: *down}

  - name: a yield that falls from 10% to 2% fires, and one that was always 2% does not
    interval: 1m
    input_series:
      - {series: 'puzzlefarm_tries_total{game="g",recipe="fell",outcome="accepted"}', values: 10000+20x40}
      - {series: 'puzzlefarm_tries_total{game="g",recipe="fell",outcome="unfair"}', values: 90000+980x40}
      - {series: 'puzzlefarm_tries_total{game="g",recipe="low",outcome="accepted"}', values: 2000+20x40}
      - {series: 'puzzlefarm_tries_total{game="g",recipe="low",outcome="unfair"}', values: 98000+980x40}
    alert_rule_test:
      - alertname: YieldFarBelowHistory
        eval_time: 35m
        exp_alerts:
          # By now the history holds five bad minutes: 10,100 of 105,000 tries.
          - exp_labels: {severity: warning, game: g, recipe: fell}
            exp_annotations: {summary: g fell yields 20.79% of what it used to.}

  - name: yield is not judged when idle, on too few tries, on a short history, or by lookalikes
    interval: 1m
    input_series:
      - {series: 'puzzlefarm_tries_total{game="g",recipe="idle",outcome="accepted"}', values: 10000x40}
      - {series: 'puzzlefarm_tries_total{game="g",recipe="idle",outcome="unfair"}', values: 90000x40}
      - {series: 'puzzlefarm_tries_total{game="g",recipe="few-tries",outcome="accepted"}', values: 10000x40}
      - {series: 'puzzlefarm_tries_total{game="g",recipe="few-tries",outcome="unfair"}', values: 90000+10x40}
      - {series: 'puzzlefarm_tries_total{game="g",recipe="lucky-start",outcome="accepted"}', values: 5x10 25+20x29}
      - {series: 'puzzlefarm_tries_total{game="g",recipe="lucky-start",outcome="unfair"}', values: 5x10 985+980x29}
      - {series: 'puzzlefarm_tries_total{game="g",recipe="dry",outcome="accepted"}', values: 9000x40}
      - {series: 'puzzlefarm_tries_total{game="g",recipe="dry",outcome="lookalike"}', values: 1000+100x40}
      - {series: 'puzzlefarm_tries_total{game="g",recipe="dry",outcome="unfair"}', values: 90000+900x40}
    alert_rule_test:
      - {alertname: YieldFarBelowHistory, eval_time: 40m, exp_alerts: []}

  - name: a job stalls after ten minutes in which nothing moves
    interval: 1m
    input_series:
      - {series: 'puzzlefarm_job_idle_seconds{game="g",recipe="r"}', values: 0+60x15}
    alert_rule_test:
      - {alertname: JobStalled, eval_time: 10m, exp_alerts: []}
      - alertname: JobStalled
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: critical, game: g, recipe: r}
            exp_annotations: {summary: A job of g r has not moved for 12m 0s.}

  - name: a job may wait six hours behind one that moves
    interval: 1m
    input_series:
      - {series: 'puzzlefarm_job_idle_seconds{game="g",recipe="urgent"}', values: 1x370}
      - {series: 'puzzlefarm_job_idle_seconds{game="g",recipe="r"}', values: 0+60x370}
    alert_rule_test:
      - {alertname: JobStalled, eval_time: 6h, exp_alerts: []}
      - alertname: JobStalled
        eval_time: 6h5m
        exp_alerts:
          - exp_labels: {severity: critical, game: g, recipe: r}
            exp_annotations: {summary: A job of g r has not moved for 6h 5m 0s.}

  - name: a farm needs workers only once a job waits, and a mismatched one counts
    interval: 1m
    input_series:
      - {series: 'puzzlefarm_workers{state="working"}', values: "0x30"}
      - {series: 'puzzlefarm_workers{state="gone"}', values: 2x30}
      - {series: 'puzzlefarm_workers{state="mismatched"}', values: 0x20 1x9}
      - {series: 'puzzlefarm_jobs{game="g",recipe="r",state="paused"}', values: 1x30}
      - {series: 'puzzlefarm_jobs{game="g",recipe="r",state="queued"}', values: 0x10 1x19}
    alert_rule_test:
      - {alertname: NoWorkers, eval_time: 10m, exp_alerts: []}
      - {alertname: NoWorkers, eval_time: 12m, exp_alerts: []}
      - alertname: NoWorkers
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: "Jobs are waiting, and no worker takes work."}
      - {alertname: NoWorkers, eval_time: 30m, exp_alerts: []}

  - name: a mismatch fires once it outlasts an upgrade, and a block at once
    interval: 1m
    input_series:
      - {series: 'puzzlefarm_workers{state="working"}', values: 3x40}
      - {series: 'puzzlefarm_workers{state="mismatched"}', values: 0x19 2x20}
      - {series: 'puzzlefarm_workers{state="blocked"}', values: 0x39 1}
    alert_rule_test:
      - {alertname: WorkerMismatched, eval_time: 30m, exp_alerts: []}
      - alertname: WorkerMismatched
        eval_time: 35m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "Workers that cannot reproduce some unfinished work: 2."}
      - {alertname: WorkerBlocked, eval_time: 39m, exp_alerts: []}
      - alertname: WorkerBlocked
        eval_time: 40m
        exp_alerts:
          - exp_labels: {severity: info}
            exp_annotations: {summary: "Workers that are blocked: 1."}

  - name: a disagreement names both workers until an operator deals with it
    interval: 1m
    input_series:
      - {series: 'puzzlefarm_audits_total{game="g",result="disagreed"}', values: 1x5}
      - {series: 'puzzlefarm_disagreements{author="ash",auditor="birch"}', values: 1x2 stale}
    alert_rule_test:
      - alertname: AuditDisagreement
        eval_time: 1m
        exp_alerts:
          - exp_labels: {severity: critical, author: ash, auditor: birch}
            exp_annotations: {summary: ash and birch got different results from the same seeds.}
      - {alertname: AuditDisagreement, eval_time: 4m, exp_alerts: []}

  - name: the first failed check fires for an hour, and so does the next
    interval: 1m
    input_series:
      - {series: 'up{job="puzzlefarm"}', values: 1x90}
      - {series: 'puzzlefarm_tries_total{job="puzzlefarm",game="g",recipe="r",outcome="failed-check"}', values: _x10 1x69 2x10}
    alert_rule_test:
      - {alertname: FailedChecks, eval_time: 9m, exp_alerts: []}
      - alertname: FailedChecks
        eval_time: 11m
        exp_alerts: &failed-check
          - exp_labels: {severity: warning, game: g, recipe: r}
            exp_annotations: {summary: g r made a puzzle that failed the game's own check.}
      - {alertname: SeedsCrashed, eval_time: 11m, exp_alerts: []}
      - {alertname: FailedChecks, eval_time: 65m, exp_alerts: *failed-check}
      - {alertname: FailedChecks, eval_time: 75m, exp_alerts: []}
      - {alertname: FailedChecks, eval_time: 81m, exp_alerts: *failed-check}

  - name: a first crash fires even if it came while the monitor was down
    interval: 1m
    input_series:
      - {series: 'up{job="puzzlefarm"}', values: 1x4 0x14 1x5}
      - {series: 'puzzlefarm_tries_total{job="puzzlefarm",game="g",recipe="r",outcome="crashed"}', values: _x20 1x5}
    alert_rule_test:
      - alertname: SeedsCrashed
        eval_time: 25m
        exp_alerts:
          - exp_labels: {severity: warning, game: g, recipe: r}
            exp_annotations: {summary: A seed of g r crashed or hung.}
      - {alertname: FailedChecks, eval_time: 25m, exp_alerts: []}

  - name: old faults and old quarantines are not news to a new Prometheus, or after an outage
    interval: 1m
    input_series:
      - {series: 'up{job="puzzlefarm"}', values: 0x1 1x2 0x14 1x5}
      - series: 'puzzlefarm_tries_total{job="puzzlefarm",game="g",recipe="r",outcome="failed-check"}'
        values: &old _x2 3x2 stale _x14 3x5
      - {series: 'puzzlefarm_tries_total{job="puzzlefarm",game="g",recipe="r",outcome="crashed"}', values: *old}
      - {series: 'puzzlefarm_puzzles{game="g",recipe="r",state="quarantined"}', values: *old}
    alert_rule_test:
      - {alertname: FailedChecks, eval_time: 25m, exp_alerts: []}
      - {alertname: SeedsCrashed, eval_time: 25m, exp_alerts: []}
      - {alertname: PuzzlesQuarantined, eval_time: 25m, exp_alerts: []}

  - name: a recipe runs dry when its quota is out of reach or little is left
    interval: 1m
    input_series:
      - {series: 'puzzlefarm_jobs{game="g",recipe="greedy",state="running"}', values: 1x5}
      - {series: 'puzzlefarm_quota_out_of_reach{game="g",recipe="greedy"}', values: 1x5}
      - {series: 'puzzlefarm_jobs{game="g",recipe="spent",state="running"}', values: 1x5}
      - {series: 'puzzlefarm_quota_out_of_reach{game="g",recipe="spent"}', values: "0x5"}
      - {series: 'puzzlefarm_forecast_puzzles{game="g",recipe="spent"}', values: 900x5}
      - {series: 'puzzlefarm_puzzles{game="g",recipe="spent",state="live"}', values: 10000x5}
    alert_rule_test:
      - alertname: RecipeRunningDry
        eval_time: 3m
        exp_alerts:
          - exp_labels: {severity: warning, game: g, recipe: greedy}
            exp_annotations: {summary: g greedy is running out of new puzzles.}
          - exp_labels: {severity: warning, game: g, recipe: spent}
            exp_annotations: {summary: g spent is running out of new puzzles.}

  - name: a recipe is not running dry with plenty left, with no forecast, or with no job
    interval: 1m
    input_series:
      - {series: 'puzzlefarm_jobs{game="g",recipe="plenty",state="running"}', values: 1x5}
      - {series: 'puzzlefarm_quota_out_of_reach{game="g",recipe="plenty"}', values: "0x5"}
      - {series: 'puzzlefarm_forecast_puzzles{game="g",recipe="plenty"}', values: 1100x5}
      - {series: 'puzzlefarm_puzzles{game="g",recipe="plenty",state="live"}', values: 10000x5}
      - {series: 'puzzlefarm_jobs{game="g",recipe="new",state="running"}', values: 1x5}
      - {series: 'puzzlefarm_puzzles{game="g",recipe="new",state="live"}', values: 10x5}
      - {series: 'puzzlefarm_jobs{game="g",recipe="retired",state="running"}', values: "0x5"}
      - {series: 'puzzlefarm_forecast_puzzles{game="g",recipe="retired"}', values: "0x5"}
      - {series: 'puzzlefarm_puzzles{game="g",recipe="retired",state="live"}', values: 10000x5}
    alert_rule_test:
      - {alertname: RecipeRunningDry, eval_time: 5m, exp_alerts: []}

  - name: a re-verification fires while it is held
    interval: 1m
    input_series:
      - {series: 'puzzlefarm_reverify_held_back{game="g"}', values: 1 1 0}
    alert_rule_test:
      - alertname: ReverificationHeldBack
        eval_time: 1m
        exp_alerts:
          - exp_labels: {severity: critical, game: g}
            exp_annotations: {summary: "Re-verifying g would quarantine too many puzzles, so it changed nothing."}
      - {alertname: ReverificationHeldBack, eval_time: 2m, exp_alerts: []}

  - name: dailies warn under 30 days, are critical instead under 7, and are quiet once extended
    interval: 1m
    input_series:
      - {series: 'puzzlefarm_daily_days_left{calendar="c"}', values: 30x9 29x9 7x9 6x9 0x9 365x9}
    alert_rule_test:
      - {alertname: DailiesRunningLow, eval_time: 9m, exp_alerts: []}
      - alertname: DailiesRunningLow
        eval_time: 19m
        exp_alerts:
          - exp_labels: {severity: warning, calendar: c}
            exp_annotations: {summary: "Days left in the calendar c: 29."}
      - {alertname: DailiesRunningOut, eval_time: 29m, exp_alerts: []}
      - {alertname: DailiesRunningLow, eval_time: 39m, exp_alerts: []}
      - alertname: DailiesRunningOut
        eval_time: 41m
        exp_alerts:
          - exp_labels: {severity: critical, calendar: c}
            exp_annotations: {summary: "Days left in the calendar c: 0."}
      - {alertname: DailiesRunningOut, eval_time: 50m, exp_alerts: []}

  - name: a collection fires until it is repaired, and not if that is soon
    interval: 1m
    input_series:
      - {series: 'puzzlefarm_collection_repairs_due{game="g",collection="main",fault="quarantined"}', values: 2x19 0x5}
      - {series: 'puzzlefarm_collection_repairs_due{game="g",collection="main",fault="out-of-order"}', values: 1x19 0x5}
      - {series: 'puzzlefarm_collection_repairs_due{game="g",collection="prompt",fault="quarantined"}', values: 4x9 0x15}
    alert_rule_test:
      - {alertname: CollectionNeedsRepair, eval_time: 9m, exp_alerts: []}
      - alertname: CollectionNeedsRepair
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: warning, game: g, collection: main}
            exp_annotations: {summary: "Puzzles to replace in main of g: 3."}
      - {alertname: CollectionNeedsRepair, eval_time: 21m, exp_alerts: []}
