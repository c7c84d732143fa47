apiVersion: v1
kind: Service
metadata:
  {{- include "hushproc.metadata" . | nindent 2 }}
spec:
  selector:
    {{- include "hushproc.selector" . | nindent 4 }}
  # Istio reads a port's protocol from its name.
  ports:
    - {name: http-ops, port: 9090, targetPort: http-ops}
    {{- if eq .Values.attach.to "proxy" }}
    - {name: http-mcp, port: 10000, targetPort: http-mcp}
    {{- else }}
    - {name: grpc, port: 9002, targetPort: grpc}
    {{- end }}
    {{- if .Values.console.enabled }}
    - {name: http-console, port: 8080, targetPort: http-console}
    {{- end }}
