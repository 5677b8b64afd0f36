# Module registrations and submitted assessments with their dates, from the Open University Learning
# Analytics dataset (Kuzilek, Hlosta and Zdrahal, Scientific Data 4:170171, CC BY 4.0). The list is made
# for a day of the term, and foresees who withdraws from a module after it.
#
#   dropout run -f examples/oulad-events.yaml --source FOLDER_WITH_BOTH_FILES --on 2014-11-26
apiVersion: dropout-operator.io/v1alpha1
kind: DropoutSelection
metadata:
  name: oulad-events
spec:
  storage:
    endpoint: https://s3.example.edu
    bucket: registrar
    secretRef: {name: registrar-s3}
  cohort:
    path: registrations.parquet
    id: [id_student]
    term: code_presentation
    rowKey: [code_module]
    calendar:
      starts: {2013B: "2013-02-01", 2013J: "2013-10-01", 2014B: "2014-02-01", 2014J: "2014-10-01"}
    registrationDate: registered_on
    outcome:
      column: final_result
      date: withdrawn_on
      dropout: [Withdrawn]
      stayed: [Distinction, Pass, Fail]
    protected: [gender, disability]
    tables:
      - name: submissions
        path: submissions.parquet
        date: submitted_on
        class: [id_assessment]
        weight: weight
