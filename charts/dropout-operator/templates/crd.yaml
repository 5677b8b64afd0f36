{{- /* A template, because Helm never upgrades crds/. It is kept, because deleting it deletes every resource. */}}
{{- if .Values.crd.install }}
{{- $crd := .Files.Get "files/crd.yaml" | fromYaml }}
{{- $_ := set $crd.metadata.annotations "helm.sh/resource-policy" "keep" }}
{{- $_ = set $crd.metadata.annotations "argocd.argoproj.io/sync-options" "Delete=false,Prune=false" }}
{{- $_ = set $crd.metadata.annotations "kustomize.toolkit.fluxcd.io/prune" "disabled" }}
{{ toYaml $crd }}
{{- end }}
