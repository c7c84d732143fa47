# The demo's MCP servers behind Envoy and hushproc, with Redis. docs/deploy.md has calls to try.
#   docker compose up --build --wait
#   docker compose --profile monitoring up --build --wait
#
# The services share Envoy's network, as the containers of a pod do. The gRPC port and Redis
# therefore stay on loopback, and the identity provider has one URL for browsers and the guard.
# That provider asks for no password: keep the published ports on 127.0.0.1.
name: hushproc

x-confined: &confined
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-demo: &demo
  <<: *confined
  build: {context: ., target: demo}

x-often: &often
  interval: 2s
  timeout: 5s
  retries: 30

x-envoy-started: &envoy-started
  envoy: {condition: service_started, restart: true}

services:
  envoy:
    image: envoyproxy/envoy:v1.40.2
    command: [envoy, --config-path, /etc/envoy/envoy.yaml, --concurrency, "2", --disable-hot-restart, --log-level, warn, --file-flush-interval-msec, "200"]
    volumes:
      - ./envoy/compose/envoy.yaml:/etc/envoy/envoy.yaml:ro
    ports:
      - 127.0.0.1:10000:10000 # MCP
      - 127.0.0.1:8080:8080 # the console
      - 127.0.0.1:5556:5556 # the identity provider
    healthcheck:
      <<: *often
      # The image has bash, but no curl.
      test:
        - CMD
        - bash
        - -c
        - >-
          exec 3<>/dev/tcp/127.0.0.1/9901 &&
          printf 'GET /ready HTTP/1.1\r\nhost: envoy\r\nconnection: close\r\n\r\n' >&3 &&
          grep -q LIVE <&3

  hushproc:
    <<: *confined
    build: {context: ., target: hushproc}
    network_mode: service:envoy
    environment:
      HUSHPROC_LISTEN: 127.0.0.1:9002
      HUSHPROC_CONSOLE: 0.0.0.0:8080
      HUSHPROC_CONFIG: /state/policy.yaml
      HUSHPROC_REDIS: redis://127.0.0.1:6379
      HUSHPROC_KEYS_FILE: /state/HUSHPROC_KEYS
      HUSHPROC_ACTIVE_KEY_FILE: /state/HUSHPROC_ACTIVE_KEY
      HUSHPROC_INDEX_KEY_FILE: /state/HUSHPROC_INDEX_KEY
    volumes:
      - state:/state:ro
    stop_grace_period: 30s
    depends_on:
      <<: *envoy-started
      setup: {condition: service_completed_successfully}
      redis: {condition: service_healthy}
      idp: {condition: service_healthy}

  # Makes keys once, and joins the demo's policy with the console's settings.
  setup:
    <<: *demo
    network_mode: none
    command: [sh, /compose/setup.sh, /state, /policy/policy.yaml, /compose/console.yaml]
    volumes:
      - state:/state
      - ./envoy/compose:/compose:ro
      - ./e2e/demo/servers:/policy:ro

  redis:
    image: redis:8-alpine
    network_mode: service:envoy
    command: [redis-server, --bind, 127.0.0.1, --port, "6379", --maxmemory, 256mb, --maxmemory-policy, noeviction, --save, ""]
    healthcheck:
      <<: *often
      test: [CMD, redis-cli, -p, "6379", ping]
    depends_on: *envoy-started

  servers:
    <<: *demo
    network_mode: service:envoy
    command: [demo-servers, -listen, "127.0.0.1:8081", -jwks, "http://127.0.0.1:9090/jwks.json"]
    healthcheck:
      <<: *often
      test: [CMD, demo-servers, -probe, -listen, "127.0.0.1:8081"]
    depends_on: *envoy-started

  idp:
    <<: *demo
    network_mode: service:envoy
    command: [demo-idp, -listen, "0.0.0.0:5556", -issuer, "http://127.0.0.1:5556"]
    healthcheck:
      <<: *often
      test: [CMD, demo-servers, -probe, -listen, "127.0.0.1:5556"]
    depends_on: *envoy-started

  prometheus:
    profiles: [monitoring]
    image: prom/prometheus:v3.5.0
    command: [--config.file=/etc/prometheus/prometheus.yaml, --storage.tsdb.path=/prometheus, "--web.listen-address=0.0.0.0:9091"]
    volumes:
      - ./envoy/compose/prometheus.yaml:/etc/prometheus/prometheus.yaml:ro
      - ./envoy/chart/monitoring/alerts.yaml:/etc/prometheus/alerts.yaml:ro
      - prometheus:/prometheus
    ports:
      - 127.0.0.1:9091:9091
    healthcheck:
      <<: *often
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:9091/-/ready"]

  grafana:
    profiles: [monitoring]
    image: grafana/grafana:12.1.0
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/hushproc.json
    volumes:
      - ./envoy/compose/grafana-datasource.yaml:/etc/grafana/provisioning/datasources/prometheus.yaml:ro
      - ./envoy/compose/grafana-dashboards.yaml:/etc/grafana/provisioning/dashboards/hushproc.yaml:ro
      - ./envoy/chart/monitoring/dashboard.json:/etc/grafana/dashboards/hushproc.json:ro
    ports:
      - 127.0.0.1:3000:3000
    healthcheck:
      <<: *often
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:3000/api/health"]
    depends_on:
      prometheus: {condition: service_healthy}

volumes:
  state:
  prometheus:
