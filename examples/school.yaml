# The school study: one model and one list per grade, trained on the first year and judged on each
# later one. forecasts.csv in the run's folder holds the study's Tables 3 to 6.
#
#   dropout demo --school --records-only --out network
#   dropout run -f examples/school.yaml --source network
apiVersion: dropout-operator.io/v1alpha1
kind: DropoutSelection
metadata:
  name: schools
spec:
  storage:
    endpoint: https://s3.example.edu
    bucket: registrar
    secretRef: {name: registrar-s3}
  cohort:
    path: network.csv
    id: [student_id]
    term: year
    groupBy: grade
    outcome:
      column: dropped_out
      dropout: ["yes"]
  selection:
    preset: school-study
