apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "hushproc.metadata" . | nindent 2 }}
data:
  policy.yaml: {{ quote .Values.policy }}
  {{- with .Values.lock }}
  tools.lock: {{ quote . }}
  {{- end }}
  {{- if eq .Values.attach.to "proxy" }}
  envoy.yaml: |
    {{- include "hushproc.proxy" . | nindent 4 }}
  {{- end }}
