# A resource as version 0.1.0 stored it, with invented figures. Every later version must open it: never edit it.
apiVersion: dropout-operator.io/v1alpha1
kind: DropoutSelection
metadata:
  annotations:
    dropout-operator.io/rerun: "1"
  creationTimestamp: "2027-01-02T07:28:19Z"
  generation: 1
  name: students
spec:
  cohort:
    id:
    - id
    outcome:
      column: status
      dropout:
      - left
    path: cohort.csv
  job:
    deadline: 1h30m0s
    nodeSelector:
      pool: spot
    resources:
      limits:
        cpu: "2"
        memory: 4Gi
  publish:
    gates:
      maxListSize: 5
      minRecall: 70%
    keepRuns: 8
    prefix: results
    statusIDs: true
  schedule:
    terms:
    - at: 2026-09-01T06:00
      name: 2026-2
    - at: "2027-01-02"
      name: 2027-1
    - at: "2027-09-01"
      name: 2027-2
    timeZone: Asia/Seoul
  selection:
    capacity: 600
    coverage: 80%
    preset: recommended
    seed: 3
  snapshot:
    marker: cohort.csv
  storage:
    bucket: registrar
    endpoint: http://127.0.0.1:9000
    region: us-east-1
    secretRef:
      name: s3
status:
  conditions:
  - lastTransitionTime: "2027-01-02T00:00:02Z"
    message: 'run 2027-1-feefb8b3fb-1a5869e5bb is held until it is added to publish.approved
      or its snapshot is corrected: the list has 6 students, above the gate of 5;
      the published list is from an earlier term, 2026-2'
    observedGeneration: 1
    reason: Held
    status: "True"
    type: Ready
  - lastTransitionTime: "2027-01-02T00:00:01Z"
    message: the published list is from an earlier term, 2026-2
    observedGeneration: 1
    reason: Held
    status: "False"
    type: UpToDate
  current:
    display:
      coverage: 80%
      model: forest+smote
      threshold: "0.432"
    finishedAt: "2027-01-01T00:00:01Z"
    list:
      entries:
      - id: student-zq1
        rank: 1
        score: 0.5
      - id: student-zq2
        rank: 2
        score: 0.3333333333333333
      expectedCoverage: 0.81
      roster: 20
      sha256: 8b9217b7f3727ea9c7a774df380565b4faa42bcf95d7b6c593da45bc2746a886
      size: 2
      uri: s3://registrar/results/runs/2026-2-feefb8b3fb-5f3a73fb21/list.csv
    model: forest+smote
    report: s3://registrar/results/runs/2026-2-feefb8b3fb-5f3a73fb21/report.html
    run: 2026-2-feefb8b3fb-5f3a73fb21
    targetCoverage: 0.8
    term: 2026-2
    test:
      f1: 0
      listSize: 0
      precision: 0
      recall: 0.75
      rocAuc: 0
    threshold: 0.43219
    trackRecord:
    - f1: 0
      listSize: 0
      precision: 0
      recall: 0
      rocAuc: 0
      students: 20
      term: 2026-1
  held:
    listSize: 6
    report: s3://registrar/results/runs/2027-1-feefb8b3fb-1a5869e5bb/report.html
    run: 2027-1-feefb8b3fb-1a5869e5bb
  history:
  - at: "2027-01-02T00:00:02Z"
    outcome: Held
    run: 2027-1-feefb8b3fb-1a5869e5bb
    term: 2027-1
  - at: "2027-01-01T00:00:01Z"
    outcome: Published
    run: 2026-2-feefb8b3fb-5f3a73fb21
    term: 2026-2
  nextTerm:
    at: "2027-08-31T15:00:00Z"
    name: 2027-2
  observedGeneration: 1
  observedRerun: "1"
  term:
    at: "2027-01-01T15:00:00Z"
    name: 2027-1
