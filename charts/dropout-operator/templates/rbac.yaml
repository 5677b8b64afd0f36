apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "dropout.metadata" . | nindent 2 }}

{{- /* files/roles.yaml is generated from the controller's markers. */}}
{{- $rules := dict }}
{{- range .Files.Get "files/roles.yaml" | splitList "---\n" | compact }}
{{- $role := fromYaml . }}
{{- $_ := set $rules $role.metadata.name $role.rules }}
{{- end }}
{{- $serving := get $rules "dropout-operator" }}
{{- if .Values.webIdentity.stsEndpoint }}
{{- $serving = concat $serving (get $rules "dropout-operator-web-identity") }}
{{- end }}

{{- $name := include "dropout.name" . }}
{{- $grants := list (dict "name" (print $name "-leader") "namespace" .Release.Namespace "rules" (get $rules "dropout-operator-leader")) }}
{{- range .Values.namespaces | default (list "") }}
{{- $grants = append $grants (dict "name" $name "namespace" . "rules" $serving) }}
{{- end }}

{{- range $grants }}
{{- $kind := empty .namespace | ternary "ClusterRole" "Role" }}
{{- $metadata := dict "name" .name "labels" (include "dropout.labels" $ | fromYaml) }}
{{- with .namespace }}{{ $_ := set $metadata "namespace" . }}{{ end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata:
  {{- toYaml $metadata | nindent 2 }}
rules:
  {{- toYaml .rules | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata:
  {{- toYaml $metadata | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ $kind }}, name: {{ .name }}}
subjects:
  - {kind: ServiceAccount, name: {{ $name }}, namespace: {{ $.Release.Namespace | quote }}}
{{- end }}
