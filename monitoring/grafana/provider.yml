apiVersion: 1

providers:
  - name: Puzzlefarm
    type: file
    allowUiUpdates: false
    options:
      path: /etc/grafana/dashboards
