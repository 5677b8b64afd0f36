resources: [dropout-operator.io_dropoutselections.yaml]
# Neither Argo CD nor Flux may delete the CRD, because that deletes every resource.
commonAnnotations:
  argocd.argoproj.io/sync-options: Delete=false,Prune=false
  kustomize.toolkit.fluxcd.io/prune: disabled
