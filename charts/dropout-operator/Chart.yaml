apiVersion: v2
name: dropout-operator
description: Publishes, every term, the shortest list of students that covers a chosen share of coming dropouts
type: application
version: 0.1.0
appVersion: 0.1.0
# Per-index retries for sharded runs are on by default from 1.29.
kubeVersion: ">=1.29.0-0"
