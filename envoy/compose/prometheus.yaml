global:
  scrape_interval: 5s
  evaluation_interval: 5s
rule_files: [alerts.yaml]
scrape_configs:
  - job_name: hushproc
    static_configs:
      # The guard shares Envoy's network.
      - targets: ["envoy:9090"]
