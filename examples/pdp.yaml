# The course and cohort files of the National Student Clearinghouse's Postsecondary Data Partnership
# (PDP), for a college that awards associate degrees. This writes the same for your own files:
#
#   dropout init pdp/course.csv --students pdp/cohort.csv > selection.yaml
#
# The cohort file also tells what students did in later years, such as Retention and the credits of
# year 2. Those columns give the outcome away, so include names only what is known at entry.
apiVersion: dropout-operator.io/v1alpha1
kind: DropoutSelection
metadata:
  name: pdp
spec:
  storage:
    endpoint: https://s3.example.edu
    bucket: registrar
    secretRef: {name: registrar-s3}
  cohort:
    path: course.csv
    id: [Student GUID]
    term: Academic Year
    calendar:
      seasonColumn: Academic Term
    rowKey: [Course Prefix, Course Number, Section ID]
    history:
      students: cohort.csv
    outcome: # students who stop coming have left, unless they earned the credential
      column: Years to Associates or Certificate at cohort inst.
      stayed: ["1", "2", "3", "4", "5", "6", "7", "8"]
      unresolved: ["0"]
    include:
      - Course Prefix
      - Course Type
      - Grade
      - Number of Credits Attempted
      - Number of Credits Earned
      - Delivery Method
      - Enrollment Type
      - Math Placement
      - Program of Study Term 1
    categorical: [Grade, Program of Study Term 1]
    protected: [Student Age, Race, Ethnicity, Gender, First Gen, Pell Status First Year]
  selection:
    coverage: 80%
