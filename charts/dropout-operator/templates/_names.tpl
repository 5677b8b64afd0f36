{{- define "dropout.name" -}}
{{- contains .Chart.Name .Release.Name | ternary .Release.Name (printf "%s-%s" .Release.Name .Chart.Name) | trunc 63 | trimSuffix "-" -}}
{{- end -}}

{{- define "dropout.selector" -}}
app.kubernetes.io/name: {{ .Chart.Name }}
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}

{{- define "dropout.labels" -}}
{{ include "dropout.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end -}}

{{/* The name, namespace and labels that most objects have. */}}
{{- define "dropout.metadata" -}}
name: {{ include "dropout.name" . }}
namespace: {{ .Release.Namespace | quote }}
labels:
  {{- include "dropout.labels" . | nindent 2 }}
{{- end -}}

{{- define "dropout.image" -}}
{{ required "set image.repository to an image built from the project's Dockerfile" .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}
{{- with .Values.image.digest }}@{{ . }}{{ end }}
{{- end -}}
