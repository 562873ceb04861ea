# The farm judges its own health, and exports each finding as puzzlefarm_finding. These rules only give the
# findings their names as alerts. docs/alerts.md says what each means.
groups:
  - name: puzzlefarm-alerts
    rules:
      - alert: MonitorOrBankDown
        expr: up{job="puzzlefarm"} == 0 or absent(up{job="puzzlefarm"})
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: The monitor is down, or cannot read the bank.

      # An alert must stay the same alert when its wording changes, so the words are left out of its labels.
      - record: subject:puzzlefarm_finding:max
        expr: max without (cause, remedy, job, instance) (puzzlefarm_finding)

      - alert: DatabaseFault
        expr: subject:puzzlefarm_finding:max{part="database"}
        annotations: &words
          summary: >-
            {{ range printf "puzzlefarm_finding{kind=%q,subject=%q}" $labels.kind $labels.subject | query
            }}{{ .Labels.cause }} {{ .Labels.remedy }} {{ end }}

      - alert: BrokerFault
        expr: subject:puzzlefarm_finding:max{part="broker"}
        annotations: *words

      - alert: NoScheduler
        expr: subject:puzzlefarm_finding:max{kind="no-scheduler"}
        annotations: *words

      - alert: NoWorkers
        expr: subject:puzzlefarm_finding:max{kind="no-workers"}
        annotations: *words

      - alert: WorkerUnreachable
        expr: subject:puzzlefarm_finding:max{kind="worker-unreachable"}
        annotations: *words

      # The wait lets a rolling upgrade finish.
      - alert: WorkerMismatched
        expr: subject:puzzlefarm_finding:max{kind="worker-mismatched"}
        for: 15m
        annotations: *words

      - alert: WorkerBlocked
        expr: subject:puzzlefarm_finding:max{kind="worker-blocked"}
        annotations: *words

      - alert: AuditDisagreement
        expr: subject:puzzlefarm_finding:max{kind="audit-disagreement"}
        annotations: *words

      - alert: JobStalled
        expr: subject:puzzlefarm_finding:max{kind=~"job-stalled|job-unservable"}
        annotations: *words

      - alert: JobWaiting
        expr: subject:puzzlefarm_finding:max{kind="job-waiting"}
        annotations: *words

      - alert: JobUnfinished
        expr: subject:puzzlefarm_finding:max{kind=~"job-paused|job-exhausted|job-failed"}
        annotations: *words

      # A forecast fluctuates, so this alert and the next fire only if the finding persists.
      - alert: RecipeRunningDry
        expr: subject:puzzlefarm_finding:max{kind="running-dry"}
        for: 2m
        annotations: *words

      - alert: YieldFarBelowHistory
        expr: subject:puzzlefarm_finding:max{kind="yield-low"}
        for: 5m
        annotations: *words

      - alert: FailedChecks
        expr: subject:puzzlefarm_finding:max{kind="failed-checks"}
        annotations: *words

      - alert: SeedsCrashed
        expr: subject:puzzlefarm_finding:max{kind="seeds-crashed"}
        annotations: *words

      - alert: PuzzlesQuarantined
        expr: subject:puzzlefarm_finding:max{kind="newly-quarantined"}
        annotations: *words

      - alert: ReverificationHeldBack
        expr: subject:puzzlefarm_finding:max{kind="reverification-held"}
        annotations: *words

      - alert: ReverificationFailed
        expr: subject:puzzlefarm_finding:max{kind=~"reverification-failed|reverification-unservable"}
        annotations: *words

      - alert: ReverificationOverdue
        expr: subject:puzzlefarm_finding:max{kind="reverification-overdue"}
        for: 15m
        annotations: *words

      - alert: DailiesRunningLow
        expr: subject:puzzlefarm_finding:max{kind="dailies-running-low"}
        for: 5m
        annotations: *words

      - alert: DailiesRunningOut
        expr: subject:puzzlefarm_finding:max{kind="dailies-running-out"}
        for: 5m
        annotations: *words

      - alert: DailiesIncomplete
        expr: subject:puzzlefarm_finding:max{kind="dailies-incomplete"}
        for: 5m
        annotations: *words

      - alert: TopUpFailing
        expr: subject:puzzlefarm_finding:max{kind="top-up-failing"}
        for: 5m
        annotations: *words

      - alert: FrozenPuzzleUnsound
        expr: subject:puzzlefarm_finding:max{kind="frozen-unsound"}
        annotations: *words

      # The wait lets an operator follow `reverify` with `repair`.
      - alert: CollectionNeedsRepair
        expr: subject:puzzlefarm_finding:max{kind="collection-needs-repair"}
        for: 15m
        annotations: *words
