apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: dropout-selections
  namespace: flux-system
spec:
  interval: 10m
  retryInterval: 1m # until the operator's CRD is there
  sourceRef: {kind: GitRepository, name: dropout}
  path: ./examples/gitops/selections
  prune: true
  wait: true
  timeout: 30m # longer than a run takes
