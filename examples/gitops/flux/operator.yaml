# Your own Git repository, which holds a copy of the chart and your selections.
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
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: dropout-operator
  namespace: flux-system
spec:
  interval: 1h
  releaseName: dropout-operator
  targetNamespace: dropout-system
  install: {createNamespace: true}
  chart:
    spec:
      chart: ./charts/dropout-operator
      # Without it Flux keeps the old chart, and so the old CRD, until the version in Chart.yaml changes.
      reconcileStrategy: Revision
      sourceRef: {kind: GitRepository, name: dropout}
  values:
    image: {repository: registry.example.edu/dropout, tag: 0.1.0}
