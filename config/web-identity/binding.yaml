apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: dropout-operator-web-identity
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: dropout-operator-web-identity}
subjects: [{kind: ServiceAccount, name: dropout-operator, namespace: dropout-system}]
