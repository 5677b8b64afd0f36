# "Predict Students' Dropout and Academic Success" (Realinho, Vieira Martins, Machado and Baptista,
# UCI Machine Learning Repository, data set 697, CC BY 4.0). Its 794 enrolled students are scored.
#
# In a cluster, upload data.csv to the bucket and create the Secret. On a laptop:
#   dropout run -f examples/uci.yaml --source FOLDER_WITH_DATA_CSV
apiVersion: dropout-operator.io/v1alpha1
kind: DropoutSelection
metadata:
  name: uci
spec:
  storage:
    endpoint: http://minio.default.svc:9000
    bucket: registrar
    secretRef: {name: registrar-s3}
  cohort:
    path: data.csv
    outcome:
      column: Target
      dropout: [Dropout]
      unresolved: [Enrolled]
  publish:
    statusIDs: true # the data is public, and its ids are row numbers
