console:
  url: http://127.0.0.1:8080
  issuer: http://127.0.0.1:5556
  client_id: hushproc-console
  operator_groups: [operators]
