# A standing farm on one machine. docs/scale-out.md says how to start it, and how other machines join.

x-farm: &farm
  build: .
  restart: unless-stopped
  init: true
  environment: &farm-environment
    PUZZLEFARM_DB: postgresql://farm:${POSTGRES_PASSWORD:?set it in .env}@postgres:5432/farm
    PUZZLEFARM_BROKER: redis://:${REDIS_PASSWORD:?set it in .env}@redis:6379/0
    PUZZLEFARM_LOG_FORMAT: json
    PUZZLEFARM_TIME_ZONE: ${TIME_ZONE:-UTC}
  depends_on: [postgres, redis]

x-health: &health
  interval: 30s
  timeout: 15s
  retries: 3
  start_period: 30s

services:
  postgres:
    image: postgres:17.6-bookworm
    restart: unless-stopped
    command: [postgres, -c, shared_buffers=512MB, -c, max_wal_size=4GB]
    shm_size: 256m
    environment:
      POSTGRES_USER: farm
      POSTGRES_DB: farm
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    ports: ["${FARM_ADDRESS:-127.0.0.1}:5432:5432"]
    volumes: ["bank:/var/lib/postgresql/data"]
    healthcheck:
      <<: *health
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, farm]

  redis:
    image: redis:7.4.6-bookworm
    restart: unless-stopped
    user: redis
    # It saves nothing: the scheduler sends again whatever a restart loses.
    command: [sh, -c, 'exec redis-server --save "" --requirepass "$$REDISCLI_AUTH"']
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set it in .env}
    ports: ["${FARM_ADDRESS:-127.0.0.1}:6379:6379"]
    healthcheck:
      <<: *health
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]

  scheduler:
    <<: *farm
    command: [puzzlefarm, scheduler]
    healthcheck:
      <<: *health
      test: [CMD, puzzlefarm, alive, scheduler]

  worker:
    <<: *farm
    command: [puzzlefarm, worker]
    environment:
      <<: *farm-environment
      PUZZLEFARM_WORKERS: ${WORKER_PROCESSES:-1}
    # Time to finish the ranges in hand.
    stop_grace_period: 45s
    healthcheck:
      <<: *health
      test: [CMD, puzzlefarm, alive, worker]

  monitor:
    <<: *farm
    command: [puzzlefarm, monitor]
    environment:
      <<: *farm-environment
      PUZZLEFARM_HOST: 0.0.0.0
      PUZZLEFARM_PORT: "9400"
      PUZZLEFARM_TOKEN: ${PUZZLEFARM_TOKEN:-}
      PUZZLEFARM_READ_TOKEN: ${PUZZLEFARM_READ_TOKEN:-}
    ports: ["127.0.0.1:9400:9400"]
    healthcheck:
      <<: *health
      test:
        - CMD
        - python
        - -c
        - import os, urllib.request as web; web.urlopen(f"http://127.0.0.1:{os.environ['PUZZLEFARM_PORT']}/healthz")

  service:
    <<: *farm
    command: puzzlefarm serve ${OPEN_COLLECTIONS:-}
    environment:
      <<: *farm-environment
      PUZZLEFARM_HOST: 0.0.0.0
      PUZZLEFARM_SERVE_PORT: "8400"
      PUZZLEFARM_TOKEN: ${PUZZLEFARM_TOKEN:-}
      PUZZLEFARM_READ_TOKEN: ${PUZZLEFARM_READ_TOKEN:-}
      PUZZLEFARM_CORS_ORIGINS: ${CORS_ORIGINS:-}
      PUZZLEFARM_OPEN_EARLY: ${OPEN_EARLY:-false}
    ports: ["${SERVICE_ADDRESS:-127.0.0.1}:8400:8400"]
    healthcheck:
      <<: *health
      test:
        - CMD
        - python
        - -c
        - import os, urllib.request as web; web.urlopen(f"http://127.0.0.1:{os.environ['PUZZLEFARM_SERVE_PORT']}/healthz")

  prometheus:
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    command:
      - --config.file=/etc/prometheus/prometheus.yml
      - --storage.tsdb.path=/prometheus
      - --storage.tsdb.retention.time=90d
    ports: ["127.0.0.1:9090:9090"]
    volumes: ["./monitoring/prometheus:/etc/prometheus:ro", "metrics:/prometheus"]
    depends_on: [monitor, alertmanager]
    healthcheck:
      <<: *health
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:9090/-/ready"]

  alertmanager:
    image: prom/alertmanager:v0.28.1
    restart: unless-stopped
    entrypoint: [sh, /etc/alertmanager/start.sh]
    # There is only one, so its cluster listener is off.
    command: [--storage.path=/alertmanager, --cluster.listen-address=]
    environment:
      ALERT_WEBHOOK_URL: ${ALERT_WEBHOOK_URL:-}
    ports: ["127.0.0.1:9093:9093"]
    volumes: ["./monitoring/alertmanager:/etc/alertmanager:ro", "alerts:/alertmanager"]
    healthcheck:
      <<: *health
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:9093/-/ready"]

  grafana:
    image: grafana/grafana:12.1.1
    restart: unless-stopped
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?set it in .env}
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/puzzlefarm.json
      GF_ANALYTICS_REPORTING_ENABLED: "false"
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - ./monitoring/grafana/datasource.yml:/etc/grafana/provisioning/datasources/puzzlefarm.yml:ro
      - ./monitoring/grafana/provider.yml:/etc/grafana/provisioning/dashboards/puzzlefarm.yml:ro
      - ./monitoring/grafana/dashboards:/etc/grafana/dashboards:ro
      - grafana:/var/lib/grafana
    depends_on: [prometheus]
    healthcheck:
      <<: *health
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:3000/api/health"]

volumes:
  bank:
  metrics:
  alerts:
  grafana:
