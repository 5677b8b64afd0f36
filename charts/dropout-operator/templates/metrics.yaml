apiVersion: v1
kind: Service
metadata:
  {{- include "dropout.metadata" . | nindent 2 }}
spec:
  selector:
    {{- include "dropout.selector" . | nindent 4 }}
  ports:
    - {name: metrics, port: 8080, targetPort: metrics}
{{- if .Values.monitoring.serviceMonitor }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  {{- include "dropout.metadata" . | nindent 2 }}
    {{- with .Values.monitoring.labels }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  selector:
    matchLabels:
      {{- include "dropout.selector" . | nindent 6 }}
  endpoints:
    # A series' namespace is its resource's, not the operator's.
    - {port: metrics, honorLabels: true}
{{- end }}
