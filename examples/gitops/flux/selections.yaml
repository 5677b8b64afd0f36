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
  # Flux reads the conditions without these, but would not wait for a rerun, which changes no generation.
  healthCheckExprs:
    - apiVersion: dropout-operator.io/v1alpha1
      kind: DropoutSelection
      inProgress: >-
        [metadata.?annotations[?'dropout-operator.io/rerun'].orValue('')].exists(rerun,
          size(bytes(rerun)) <= 256 && rerun != status.?observedRerun.orValue(''))
      failed: status.conditions.exists(c, c.type == 'Stalled' && c.status == 'True')
      current: status.conditions.exists(c, c.type == 'Ready' && c.status == 'True')
