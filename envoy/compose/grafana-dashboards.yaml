apiVersion: 1
providers:
  - name: hushproc
    type: file
    options: {path: /etc/grafana/dashboards}
