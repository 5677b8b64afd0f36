# The operator for a whole cluster. Name your image in an overlay:
#
#   resources: [path/to/config/default]
#   images: [{name: dropout-operator, newName: registry.example.edu/dropout, newTag: 0.1.0}]
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [namespace.yaml, ../crd, ../rbac, ../manager]
