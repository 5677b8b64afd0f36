apiVersion: dropout-operator.io/v1alpha1
kind: DropoutSelection
metadata:
  name: undergraduates
spec:
  schedule:
    timeZone: Asia/Seoul
    terms:
      - {name: 2027-1, at: "2027-03-02T06:00"}
      - {name: 2027-2, at: "2027-09-01T06:00"}
  storage:
    endpoint: https://s3.example.edu
    bucket: registrar
    secretRef: {name: registrar-s3}
  cohort:
    path: snapshots/{term}/cohort.csv
    id: [StudentID]
    outcome:
      column: Status
      dropout: [Dropout]
      unresolved: [Enrolled]
    protected: [Gender]
  selection:
    preset: recommended
    coverage: 80%
    capacity: 600
  publish:
    prefix: results/undergraduates
