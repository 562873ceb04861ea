# These last for days, so their rules are evaluated only as often as their series have values.
rule_files:
  - ../../monitoring/prometheus/alerts.yml
evaluation_interval: 5m

tests:
  # The clock starts at 0 here, so a bank must come late for a timestamp of 0 to look old.
  - name: a missed night is overdue, and a new bank only after a day
    interval: 5m
    input_series:
      - {series: 'puzzlefarm_reverify_last_success_timestamp_seconds{game="nightly"}', values: 60x287 86460x287 172860x99}
      - {series: 'puzzlefarm_puzzles{game="nightly",recipe="r",state="live"}', values: 9x675}
      - {series: 'puzzlefarm_reverify_last_success_timestamp_seconds{game="missed"}', values: _x324 60x35 108000x315}
      - {series: 'puzzlefarm_puzzles{game="missed",recipe="r",state="live"}', values: _x324 9x351}
      - {series: 'puzzlefarm_reverify_last_success_timestamp_seconds{game="unbanked"}', values: _x324 60x35 108000x315}
      - {series: 'puzzlefarm_collection_puzzles{game="unbanked",collection="main"}', values: _x324 9x351}
      - {series: 'puzzlefarm_reverify_last_success_timestamp_seconds{game="new"}', values: _x324 0x351}
      - {series: 'puzzlefarm_puzzles{game="new",recipe="r",state="live"}', values: _x324 9x351}
      - {series: 'puzzlefarm_reverify_last_success_timestamp_seconds{game="empty"}', values: "0x675"}
      - {series: 'puzzlefarm_puzzles{game="empty",recipe="r",state="live"}', values: "0x675"}
    alert_rule_test:
      - alertname: ReverificationOverdue
        eval_time: 28h
        exp_alerts:
          - exp_labels: {severity: warning, game: missed}
            exp_annotations: {summary: missed has not been re-verified for more than 26 hours.}
          - exp_labels: {severity: warning, game: unbanked}
            exp_annotations: {summary: unbanked has not been re-verified for more than 26 hours.}
      - {alertname: ReverificationOverdue, eval_time: 47h, exp_alerts: []}
      - alertname: ReverificationOverdue
        eval_time: 54h
        exp_alerts:
          - exp_labels: {severity: warning, game: new}
            exp_annotations: {summary: new has not been re-verified for more than 26 hours.}

  - name: a quarantine fires for a day, or until its puzzles are restored
    interval: 5m
    input_series:
      - {series: 'puzzlefarm_puzzles{game="g",recipe="r",state="live"}', values: 100+1x300}
      - {series: 'puzzlefarm_puzzles{game="g",recipe="r",state="quarantined"}', values: 2 5x299}
      - {series: 'puzzlefarm_puzzles{game="g",recipe="restored",state="quarantined"}', values: 0 4 0x298}
    alert_rule_test:
      - alertname: PuzzlesQuarantined
        eval_time: 23h
        exp_alerts:
          - exp_labels: {severity: warning, game: g, recipe: r}
            exp_annotations: {summary: "Puzzles of g r quarantined in the last day: 3."}
      - {alertname: PuzzlesQuarantined, eval_time: 25h, exp_alerts: []}
