# Term records of a US university from MIDFIELD (Layton, Long, Ohland, Orr and Lord, "midfielddata",
# CC0). There is no dropout column: a student has left after two regular terms with no record and no
# degree. Terms are YYYYT, where T is 1 for autumn, 3 for spring and 4 to 6 for summer.
#
#   dropout run -f examples/midfield.yaml --source FOLDER_WITH_THE_TWO_FILES --as-of 20061
apiVersion: dropout-operator.io/v1alpha1
kind: DropoutSelection
metadata:
  name: midfield
spec:
  storage:
    endpoint: https://s3.example.edu
    bucket: registrar
    secretRef: {name: registrar-s3}
  cohort:
    path: terms.parquet
    id: [mcid]
    term: term
    calendar:
      minor: ["4", "5", "6"]
    history:
      students: students.parquet
    outcome:
      degreeTerm: term_degree
      absentTerms: 2
    categorical: [cip6]
    protected: [race, sex]
    labels: # the words that advisers see in reasons
      cip6:
        name: programme
        values: {"140102": Pre-Engineering, "240102": General Studies, "240199": Liberal Arts} # and so on, from the CIP list
      gpa_term: {name: term GPA}
      gpa_cumul: {name: overall GPA}
      hours_term: {name: credits earned}
      hours_term_attempt: {name: credits taken}
      hours_cumul: {name: total credits earned}
      hours_cumul_attempt: {name: total credits taken}
      sat_math: {name: SAT maths}
      sat_verbal: {name: SAT verbal}
      act_comp: {name: ACT}
      age_desc: {name: age at entry}
      transfer: {name: admitted as}
  selection:
    coverage: 80%
