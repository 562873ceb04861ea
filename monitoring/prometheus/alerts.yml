# docs/alerts.md says what each alert means and what to do.
groups:
  - name: puzzlefarm-alerts
    rules:
      - alert: MonitorOrBankDown
        expr: up{job="puzzlefarm"} == 0 or absent(up{job="puzzlefarm"})
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: The monitor is down, or cannot read the bank.

      # The two floors keep chance from halving a yield.
      - alert: YieldFarBelowHistory
        expr: |
          recipe:puzzlefarm_made:increase30m / (recipe:puzzlefarm_made:expected30m >= 50) < 0.5
          and recipe:puzzlefarm_made:sum offset 30m >= 100
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.game }} {{ $labels.recipe }} yields {{ $value | humanizePercentage }} of what it used to."

      # While another job moves, this one may only be waiting behind a higher priority.
      - alert: JobStalled
        expr: |
          max by (game, recipe) (
            puzzlefarm_job_idle_seconds and on () min(puzzlefarm_job_idle_seconds) > 10 * 60
            or puzzlefarm_job_idle_seconds > 6 * 3600
          )
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "A job of {{ $labels.game }} {{ $labels.recipe }} has not moved for {{ $value | humanizeDuration }}."

      # A mismatched worker still serves the work that it can reproduce.
      - alert: NoWorkers
        expr: |
          sum(puzzlefarm_workers{state=~"working|mismatched"}) == 0
          and sum(recipe:puzzlefarm_active_jobs:sum) > 0
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: Jobs are waiting, and no worker takes work.

      - alert: WorkerMismatched
        expr: sum(puzzlefarm_workers{state="mismatched"}) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Workers that cannot reproduce some unfinished work: {{ $value }}."

      - alert: WorkerBlocked
        expr: sum(puzzlefarm_workers{state="blocked"}) > 0
        labels: {severity: info}
        annotations:
          summary: "Workers that are blocked: {{ $value }}."

      - alert: AuditDisagreement
        expr: sum by (author, auditor) (puzzlefarm_disagreements) > 0
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.author }} and {{ $labels.auditor }} got different results from the same seeds."

      - alert: FailedChecks
        expr: max by (game, recipe) (max_over_time(outcome:puzzlefarm_faults:increase1m{outcome="failed-check"}[1h])) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.game }} {{ $labels.recipe }} made a puzzle that failed the game's own check."

      - alert: SeedsCrashed
        expr: max by (game, recipe) (max_over_time(outcome:puzzlefarm_faults:increase1m{outcome="crashed"}[1h])) > 0
        labels: {severity: warning}
        annotations:
          summary: "A seed of {{ $labels.game }} {{ $labels.recipe }} crashed or hung."

      - alert: RecipeRunningDry
        expr: |
          max by (game, recipe) (
            puzzlefarm_quota_out_of_reach == 1
            or puzzlefarm_forecast_puzzles < ignoring (state) 0.1 * puzzlefarm_puzzles{state="live"}
          )
          and recipe:puzzlefarm_active_jobs:sum > 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.game }} {{ $labels.recipe }} is running out of new puzzles."

      # A day, an hour for a change of clocks, and an hour to run. The timestamp is 0 for a game that has
      # never been re-verified, which is overdue only if Prometheus saw it that long ago.
      - alert: ReverificationOverdue
        expr: |
          max by (game) (
            time() - puzzlefarm_reverify_last_success_timestamp_seconds > 26 * 3600
            and (
              puzzlefarm_reverify_last_success_timestamp_seconds > 0
              or last_over_time(puzzlefarm_reverify_last_success_timestamp_seconds[1d] offset 26h)
            )
          )
          and sum by (game) (puzzlefarm_puzzles or puzzlefarm_collection_puzzles) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.game }} has not been re-verified for more than 26 hours."

      - alert: ReverificationHeldBack
        expr: max by (game) (puzzlefarm_reverify_held_back) == 1
        labels: {severity: critical}
        annotations:
          summary: "Re-verifying {{ $labels.game }} would quarantine too many puzzles, so it changed nothing."

      # Nothing is deleted from quarantine, so only a rise is news.
      - alert: PuzzlesQuarantined
        expr: |
          sum by (game, recipe) (
            puzzlefarm_puzzles{state="quarantined"} - min_over_time(puzzlefarm_puzzles{state="quarantined"}[1d])
          ) > 0
        labels: {severity: warning}
        annotations:
          summary: "Puzzles of {{ $labels.game }} {{ $labels.recipe }} quarantined in the last day: {{ $value }}."

      - alert: DailiesRunningLow
        expr: min by (calendar) (puzzlefarm_daily_days_left) < 30 >= 7
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Days left in the calendar {{ $labels.calendar }}: {{ $value }}."

      - alert: DailiesRunningOut
        expr: min by (calendar) (puzzlefarm_daily_days_left) < 7
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "Days left in the calendar {{ $labels.calendar }}: {{ $value }}."

      # The wait lets an operator follow `reverify` with `repair`.
      - alert: CollectionNeedsRepair
        expr: sum by (game, collection) (puzzlefarm_collection_repairs_due) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Puzzles to replace in {{ $labels.collection }} of {{ $labels.game }}: {{ $value }}."
