# Runs each March and September, and publishes nothing that has not been approved in Git.
apiVersion: dropout-operator.io/v1alpha1
kind: DropoutSelection
metadata:
  name: undergraduates
  namespace: registrar
spec:
  schedule:
    timeZone: Europe/Lisbon
    cron: "0 6 2 3,9 *"
  storage:
    endpoint: https://s3.example.edu
    bucket: registrar
    secretRef: {name: registrar-s3}
  snapshot:
    marker: snapshots/{term}/_SUCCESS
  cohort:
    path: snapshots/{term}/
    id: [StudentID]
    outcome:
      column: Status
      dropout: [Dropout]
      unresolved: [Enrolled]
  selection:
    coverage: 80%
  publish:
    requireApproval: true
    approved: [] # add status.held.run here
    keepRuns: 8
  job:
    resources:
      requests: {cpu: 2, memory: 2Gi}
      limits: {memory: 2Gi}
