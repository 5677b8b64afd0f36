# In place of flux/operator.yaml, for a cluster without Flux's helm-controller.
# Your own Git repository holds a copy of config/ and your selections.
apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata:
  name: dropout
  namespace: flux-system
spec:
  interval: 5m
  url: https://git.example.edu/platform/dropout.git
  ref: {branch: main}
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: dropout-operator
  namespace: flux-system
spec:
  interval: 1h
  sourceRef: {kind: GitRepository, name: dropout}
  path: ./config/default
  images: [{name: dropout-operator, newName: registry.example.edu/dropout, newTag: 0.1.0}]
  prune: true
  wait: true
  timeout: 5m
