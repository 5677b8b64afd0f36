# Module registrations that were still active on day 60, from the Open University Learning Analytics
# dataset (Kuzilek, Hlosta and Zdrahal, Scientific Data 4:170171, CC BY 4.0). Each row has its own
# outcome. Earlier presentations train, and the students of the latest, 2014J, are listed.
#
#   dropout run -f examples/oulad.yaml --source FOLDER_WITH_DAY60_CSV
apiVersion: dropout-operator.io/v1alpha1
kind: DropoutSelection
metadata:
  name: oulad
spec:
  storage:
    endpoint: https://s3.example.edu
    bucket: registrar
    secretRef: {name: registrar-s3}
  cohort:
    path: day60.csv
    id: [id_student]
    term: code_presentation
    rowKey: [code_module]
    outcome:
      column: final_result
      dropout: [Withdrawn]
      stayed: [Distinction, Pass, Fail]
    protected: [gender, disability]
