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
    labels: # what the codes mean, for the advisers' reasons
      Gender:
        values: {"0": female, "1": male}
      Application mode:
        values:
          "1": first phase
          "7": holder of another degree
          "17": second phase
          "18": third phase
          "39": over 23 years old
          "42": transfer
          "43": change of course
          "44": holder of a technological diploma
          "51": change of institution
      Course:
        values:
          "33": Biofuel Production Technologies
          "171": Animation and Multimedia Design
          "8014": Social Service (evening)
          "9003": Agronomy
          "9070": Communication Design
          "9085": Veterinary Nursing
          "9119": Informatics Engineering
          "9130": Equinculture
          "9147": Management
          "9238": Social Service
          "9254": Tourism
          "9500": Nursing
          "9556": Oral Hygiene
          "9670": Advertising and Marketing Management
          "9773": Journalism and Communication
          "9853": Basic Education
          "9991": Management (evening)
  publish:
    statusIDs: true # the data is public, and its ids are row numbers
