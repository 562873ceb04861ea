route:
  receiver: webhook
  group_by: [alertname]
  group_wait: 30s
  group_interval: 5m
  repeat_interval: 4h

receivers:
  # Keep this receiver last: start.sh appends the webhook to it. Without one, it sends nothing.
  - name: webhook
