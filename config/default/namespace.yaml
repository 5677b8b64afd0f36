apiVersion: v1
kind: Namespace
metadata:
  name: dropout-system
  labels:
    pod-security.kubernetes.io/enforce: restricted
