apiVersion: v1
kind: ServiceAccount
metadata:
  name: dropout-operator
  namespace: dropout-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: dropout-operator
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: dropout-operator}
subjects: [{kind: ServiceAccount, name: dropout-operator, namespace: dropout-system}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: dropout-operator-leader
  namespace: dropout-system
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: dropout-operator-leader}
subjects: [{kind: ServiceAccount, name: dropout-operator, namespace: dropout-system}]
