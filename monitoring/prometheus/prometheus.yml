global:
  scrape_interval: 5s
  # Keep this at a minute or less: the rule for new faults looks back one minute.
  evaluation_interval: 5s

rule_files:
  - recording.yml
  - alerts.yml

alerting:
  alertmanagers:
    - static_configs:
        - targets: ["alertmanager:9093"]

scrape_configs:
  # One monitor covers the whole farm, since it reads every figure from the bank.
  - job_name: puzzlefarm
    static_configs:
      - targets: ["monitor:9400"]
