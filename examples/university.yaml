# The university study as published, on rows in its layout: one per student, with a final status and
# the last eight terms side by side. test.csv in the run's folder is the study's Table 3.
#
#   dropout run -f examples/university.yaml --source FOLDER_WITH_WIDE_CSV
#
# This layout is for comparison with the study. To list enrolled students, give term records, as
# midfield.yaml does.
apiVersion: dropout-operator.io/v1alpha1
kind: DropoutSelection
metadata:
  name: university
spec:
  storage:
    endpoint: https://s3.example.edu
    bucket: registrar
    secretRef: {name: registrar-s3}
  cohort:
    path: wide.csv
    id: [StudentID]
    outcome:
      column: Dropout
      dropout: ["1"]
  selection:
    preset: university-study
