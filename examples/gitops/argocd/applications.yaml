# Both point at your own Git repository, which holds a copy of the chart and your selections.
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: dropout-operator
  namespace: argocd
  finalizers: [resources-finalizer.argocd.argoproj.io] # deleting it uninstalls the operator, and keeps the CRD
spec:
  project: default
  source:
    repoURL: https://git.example.edu/platform/dropout.git
    targetRevision: main
    path: charts/dropout-operator
    helm:
      valuesObject:
        image: {repository: registry.example.edu/dropout, tag: 0.1.0}
  destination: {server: https://kubernetes.default.svc, namespace: dropout-system}
  syncPolicy:
    automated: {prune: true, selfHeal: true}
    syncOptions: [CreateNamespace=true, ServerSideApply=true]
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: dropout-selections
  namespace: argocd
spec:
  project: default
  source:
    repoURL: https://git.example.edu/platform/dropout.git
    targetRevision: main
    path: examples/gitops/selections
  destination: {server: https://kubernetes.default.svc, namespace: registrar}
  syncPolicy:
    automated: {prune: true, selfHeal: true}
    syncOptions: [ServerSideApply=true, SkipDryRunOnMissingResource=true]
    retry: {limit: 10} # until the operator's CRD is there
