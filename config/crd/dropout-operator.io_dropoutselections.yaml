---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: dropoutselections.dropout-operator.io
spec:
  group: dropout-operator.io
  names:
    kind: DropoutSelection
    listKind: DropoutSelectionList
    plural: dropoutselections
    shortNames:
    - dsel
    singular: dropoutselection
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .status.current.term
      name: Published
      type: string
    - jsonPath: .status.current.display.model
      name: Model
      type: string
    - jsonPath: .status.current.display.threshold
      name: Threshold
      type: string
    - jsonPath: .status.current.display.coverage
      name: Coverage
      type: string
    - jsonPath: .status.current.list.size
      name: List
      type: integer
    - jsonPath: .status.held.summary
      name: Held
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.nextTerm.at
      name: Next
      priority: 1
      type: string
    - jsonPath: .status.current.run
      name: Run
      priority: 1
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      priority: 1
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          DropoutSelection keeps a counselling list published for the current term. A Job reads the
          cohort's snapshot from object storage, selects a model and a threshold, and lists the students.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: Spec says when to run, on which data, and what to publish.
            properties:
              cohort:
                description: Cohort says where the exported files are and what their
                  columns mean.
                properties:
                  aliases:
                    additionalProperties:
                      type: string
                    description: Aliases maps a column's name in the file to the name
                      that this spec and earlier runs use.
                    type: object
                  calendar:
                    description: |-
                      Calendar gives the terms' order, the optional seasons and the first days, where the terms'
                      names do not tell them.
                    properties:
                      minor:
                        description: |-
                          Minor lists the seasons, such as summers, in which absence means nothing. If neither minor nor
                          order is set, a season is minor when it never had half as many students as the largest term.
                        items:
                          type: string
                        type: array
                      order:
                        description: Order lists every term, oldest first, for terms
                          whose names hold no year.
                        items:
                          type: string
                        type: array
                      seasonColumn:
                        description: SeasonColumn holds the season, when a term is
                          spread over two columns.
                        type: string
                      seasons:
                        description: Seasons lists the seasons in their order within
                          one numbered year.
                        items:
                          type: string
                        type: array
                      starts:
                        additionalProperties:
                          description: Date is a day, such as 2027-03-02.
                          format: date
                          type: string
                        description: |-
                          Starts maps terms to their first days, such as {2027-1: 2027-03-02}. A term that it leaves out
                          begins on the same date as its season did in the nearest year that it has.
                        maxProperties: 1000
                        type: object
                    type: object
                  carry:
                    description: |-
                      Carry names columns, such as a name or an e-mail address, to copy into the list. They are
                      not learned from.
                    items:
                      type: string
                    type: array
                  categorical:
                    description: Categorical names columns of numbers that are codes,
                      not amounts.
                    items:
                      type: string
                    type: array
                  checks:
                    description: Checks overrules checks that repair, hold or stop
                      a run.
                    properties:
                      allowColumns:
                        description: |-
                          AllowColumns names columns to learn from although they seem to give the outcome away, or to be
                          filled in afterwards.
                        items:
                          type: string
                        type: array
                      relax:
                        description: 'Relax names checks that only report: they neither
                          repair, hold nor stop the run.'
                        items:
                          description: Check names a check on the data or on the result.
                          enum:
                          - leak
                          - shifted-columns
                          - rewritten-columns
                          - newest-term
                          - unused-status
                          - long-absences
                          - blank-columns
                          - outside-training
                          - outcome-break
                          - roster-size
                          - changed-columns
                          - no-signal
                          - too-good
                          - listed-share
                          type: string
                        type: array
                    type: object
                  contacts:
                    description: |-
                      Contacts is the office's log of whom it contacted: a file with the id columns, the column
                      "term" for the term of the list and, optionally, "reached" with yes or no. It adds to the
                      track record, and is not learned from.
                    type: string
                  dateOrder:
                    description: DateOrder is the order in dates, for files in which
                      03/04/2024 could be read both ways.
                    enum:
                    - day-first
                    - month-first
                    type: string
                  decimal:
                    description: Decimal is the decimal mark, for files in which 1,234
                      could be read both ways.
                    enum:
                    - point
                    - comma
                    type: string
                  encoding:
                    description: Encoding names a text encoding, such as Windows-1252
                      or CP949. UTF-8 and UTF-16 need none.
                    type: string
                  exclude:
                    description: Exclude names columns not to learn from.
                    items:
                      type: string
                    type: array
                  excludeTerms:
                    description: ExcludeTerms names terms not to learn from, such
                      as those with incomplete records.
                    items:
                      type: string
                    type: array
                  gaps:
                    description: |-
                      Gaps are the questions that "dropout init" left open. A cohort with a gap is refused: answer
                      the question in the field that it names, then delete the gap.
                    items:
                      description: Gap is an open question about a cohort.
                      properties:
                        field:
                          description: Field is where the answer goes, such as outcome.column.
                          maxLength: 64
                          type: string
                        question:
                          description: Question says what is open, and which answers
                            the files allow.
                          type: string
                      required:
                      - field
                      type: object
                      x-kubernetes-validations:
                      - messageExpression: '''cohort.'' + self.field + '' is still
                          open: answer its question in cohort.gaps, then delete the
                          gap'''
                        rule: "false"
                    maxItems: 32
                    type: array
                  groupBy:
                    description: GroupBy names a column, such as the grade, whose
                      values each get a model and a list.
                    type: string
                  history:
                    description: |-
                      History says that path holds term records, so that the model learns from each student's past
                      terms. It may be empty, or name a table of students.
                    properties:
                      id:
                        description: ID names the student table's id columns, in the
                          order of cohort.id, if it calls them otherwise.
                        items:
                          type: string
                        type: array
                      knownAtStart:
                        description: |-
                          KnownAtStart names the term columns known at registration, for snapshots taken when a term
                          starts. The latest term's other columns are hidden, in training too.
                        items:
                          type: string
                        type: array
                      students:
                        description: Students is a file with one row per student,
                          joined on the id columns.
                        type: string
                      window:
                        description: |-
                          Window is for how many of a student's latest terms the model sees each value, such as the GPA.
                          Averages and trends cover all terms. The default is 8.
                        format: int32
                        maximum: 24
                        minimum: 1
                        type: integer
                    type: object
                  id:
                    description: ID names the columns that identify a student. Without
                      it, the list carries row numbers.
                    items:
                      type: string
                    type: array
                  include:
                    description: |-
                      Include names the only columns to learn from. It is safer than exclude, because a column
                      added to a later export stays out.
                    items:
                      type: string
                    type: array
                  labels:
                    additionalProperties:
                      description: Label is how a column is spoken of.
                      properties:
                        name:
                          description: Name replaces the column's name, as in "term
                            GPA" for gpa_term.
                          maxLength: 120
                          type: string
                        values:
                          additionalProperties:
                            type: string
                          description: Values replaces codes, as in "Civil Engineering"
                            for 140801.
                          type: object
                      type: object
                    description: Labels gives columns and their codes the words that
                      advisers see in reasons and in the workbook.
                    type: object
                  learnFromProtected:
                    description: LearnFromProtected lets the model use the protected
                      columns too.
                    type: boolean
                  missing:
                    description: |-
                      Missing lists words and numbers, such as unknown or -99, that stand for an empty cell in any
                      column. NA, NULL and the like always do.
                    items:
                      type: string
                    type: array
                  outcome:
                    description: Outcome says who dropped out.
                    properties:
                      absentTerms:
                        description: |-
                          AbsentTerms is how many regular terms a student of a history must miss, with no degree, to count
                          as having left. A term is learned from only once that many more have begun. The default is 2.
                        format: int32
                        maximum: 12
                        minimum: 1
                        type: integer
                      away:
                        description: |-
                          Away lists the statuses of students on approved leave, such as military service. They are not
                          listed, and the absence that follows does not count as leaving.
                        items:
                          type: string
                        type: array
                      column:
                        description: Column holds the status.
                        type: string
                      date:
                        description: |-
                          Date names the column that holds the day on which the student left. A list for a day leaves out
                          those who had gone by then, and foresees who leaves after it.
                        type: string
                      degreeTerm:
                        description: DegreeTerm names the column of a history that
                          holds the term of the student's degree, if any.
                        type: string
                      dropout:
                        description: |-
                          Dropout lists the statuses that mean the student left. A history may omit it: the column then
                          only says who graduated, and the others have left once they are absent.
                        items:
                          type: string
                        type: array
                      excused:
                        description: |-
                          Excused lists the statuses of students who are gone without having dropped out, such as those who
                          died or transferred. They are never listed, and never learned from as leavers.
                        items:
                          type: string
                        type: array
                      noGraduates:
                        description: |-
                          NoGraduates says that nobody in a history has graduated yet, so that it needs no degreeTerm.
                          Everyone who stops coming then counts as having left.
                        type: boolean
                      stayed:
                        description: |-
                          Stayed lists the statuses that mean the student graduated or went on. It may be omitted
                          when only one status is neither dropout nor unresolved.
                        items:
                          type: string
                        type: array
                      unresolved:
                        description: Unresolved lists the statuses of students who
                          are still enrolled. An empty cell is one too.
                        items:
                          type: string
                        type: array
                    type: object
                  path:
                    description: |-
                      Path is the snapshot's key in the bucket: a CSV, TSV, Parquet or xlsx file, or a prefix of
                      part files ending in "/". "{term}" stands for the schedule's current term.
                    maxLength: 1024
                    minLength: 1
                    type: string
                  protected:
                    description: |-
                      Protected names traits, such as sex. The report shows how well the list serves each of their
                      groups, and they are not learned from.
                    items:
                      type: string
                    type: array
                  registrationDate:
                    description: |-
                      RegistrationDate names the column of path that holds the day on which each row was registered.
                      A list for a day leaves out those who registered later, in training too.
                    type: string
                  roster:
                    description: |-
                      Roster is a file of the students to score. In a history, only its ids are read. Without it, the
                      students who are still enrolled in the latest term, or who have no outcome yet, are scored.
                    type: string
                  rowKey:
                    description: RowKey names the columns that tell one student's
                      rows in a term apart, such as a course code.
                    items:
                      type: string
                    type: array
                  sheet:
                    description: Sheet names the sheet of an xlsx workbook.
                    type: string
                  skipUnnamed:
                    description: |-
                      SkipUnnamed leaves out the columns whose header cell is empty. Without it, a value in such a
                      column is an error.
                    type: boolean
                  splitBy:
                    description: |-
                      SplitBy names a column, such as the adviser or the college, whose values each get their own
                      part of the one list, in a folder of its own. Like a carried column, it is not learned from.
                    type: string
                  tables:
                    description: Tables names further files to learn from, such as
                      course grades, submissions or logins.
                    items:
                      description: |-
                        Table is a further file about the cohort's students, with any number of rows for each. It is
                        joined by the id columns and, if it has them, by the term and row key columns.
                      properties:
                        categorical:
                          description: Categorical names columns of this table whose
                            numbers are codes, not amounts.
                          items:
                            type: string
                          type: array
                        class:
                          description: |-
                            Class names the columns that classmates' rows share, such as the course or the assessment. A
                            number is then compared within its class, and otherwise within its term and row key.
                          items:
                            type: string
                          type: array
                        date:
                          description: |-
                            Date names the column that holds the day on which each row became known. It makes the rows
                            events, which count only up to the list's day.
                          type: string
                        exclude:
                          description: Exclude names columns of this table not to
                            learn from.
                          items:
                            type: string
                          type: array
                        include:
                          description: Include names the only columns of this table
                            to learn from.
                          items:
                            type: string
                          type: array
                        knownAtStart:
                          description: |-
                            KnownAtStart names the columns of a table without dates that are known at registration. A list
                            for a day within a term sees the other columns of earlier terms only.
                          items:
                            type: string
                          type: array
                        name:
                          description: Name says what the rows are, such as logins.
                            It begins the table's reasons in the list.
                          maxLength: 40
                          pattern: ^\p{L}[\p{L}\p{N} _-]*$
                          type: string
                        path:
                          description: Path is the file's key in the bucket, written
                            like cohort.path.
                          maxLength: 1024
                          minLength: 1
                          type: string
                        weight:
                          description: |-
                            Weight names a column that says how much each row counts, such as a course's credits. The other
                            numbers then get a weighted mean too.
                          type: string
                      required:
                      - name
                      - path
                      type: object
                    maxItems: 32
                    type: array
                    x-kubernetes-list-map-keys:
                    - name
                    x-kubernetes-list-type: map
                  term:
                    description: Term names the column that holds each row's term,
                      or its year when calendar.seasonColumn is set.
                    type: string
                  test:
                    description: |-
                      Test is a file of past students on whom a flat cohort's model is tested. Without it, a random
                      fifth of the students is set aside for that.
                    type: string
                  trainFrom:
                    description: TrainFrom is the earliest term to learn from.
                    type: string
                  withhold:
                    description: |-
                      Withhold is a file of the ids of students who must not be listed. Its optional column
                      "withhold" says from what: "contact" (the default) gives the student's place to the next one,
                      and "processing" also keeps the student's records out of training and scoring.
                    type: string
                required:
                - outcome
                - path
                type: object
              job:
                description: |-
                  Job holds the settings of the pods that do the work. Changing them reruns nothing that
                  succeeded.
                properties:
                  affinity:
                    description: Affinity is the pods' affinity.
                    properties:
                      nodeAffinity:
                        description: Describes node affinity scheduling rules for
                          the pod.
                        properties:
                          preferredDuringSchedulingIgnoredDuringExecution:
                            description: |-
                              The scheduler will prefer to schedule pods to nodes that satisfy
                              the affinity expressions specified by this field, but it may choose
                              a node that violates one or more of the expressions. The node that is
                              most preferred is the one with the greatest sum of weights, i.e.
                              for each node that meets all of the scheduling requirements (resource
                              request, requiredDuringScheduling affinity expressions, etc.),
                              compute a sum by iterating through the elements of this field and adding
                              "weight" to the sum if the node matches the corresponding matchExpressions; the
                              node(s) with the highest sum are the most preferred.
                            items:
                              description: |-
                                An empty preferred scheduling term matches all objects with implicit weight 0
                                (i.e. it's a no-op). A null preferred scheduling term matches no objects (i.e. is also a no-op).
                              properties:
                                preference:
                                  description: A node selector term, associated with
                                    the corresponding weight.
                                  properties:
                                    matchExpressions:
                                      description: A list of node selector requirements
                                        by node's labels.
                                      items:
                                        description: |-
                                          A node selector requirement is a selector that contains values, a key, and an operator
                                          that relates the key and values.
                                        properties:
                                          key:
                                            description: The label key that the selector
                                              applies to.
                                            type: string
                                          operator:
                                            description: |-
                                              Represents a key's relationship to a set of values.
                                              Valid operators are In, NotIn, Exists, DoesNotExist. Gt, and Lt.
                                            type: string
                                          values:
                                            description: |-
                                              An array of string values. If the operator is In or NotIn,
                                              the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                              the values array must be empty. If the operator is Gt or Lt, the values
                                              array must have a single element, which will be interpreted as an integer.
                                              This array is replaced during a strategic merge patch.
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchFields:
                                      description: A list of node selector requirements
                                        by node's fields.
                                      items:
                                        description: |-
                                          A node selector requirement is a selector that contains values, a key, and an operator
                                          that relates the key and values.
                                        properties:
                                          key:
                                            description: The label key that the selector
                                              applies to.
                                            type: string
                                          operator:
                                            description: |-
                                              Represents a key's relationship to a set of values.
                                              Valid operators are In, NotIn, Exists, DoesNotExist. Gt, and Lt.
                                            type: string
                                          values:
                                            description: |-
                                              An array of string values. If the operator is In or NotIn,
                                              the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                              the values array must be empty. If the operator is Gt or Lt, the values
                                              array must have a single element, which will be interpreted as an integer.
                                              This array is replaced during a strategic merge patch.
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                  type: object
                                  x-kubernetes-map-type: atomic
                                weight:
                                  description: Weight associated with matching the
                                    corresponding nodeSelectorTerm, in the range 1-100.
                                  format: int32
                                  type: integer
                              required:
                              - preference
                              - weight
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                          requiredDuringSchedulingIgnoredDuringExecution:
                            description: |-
                              If the affinity requirements specified by this field are not met at
                              scheduling time, the pod will not be scheduled onto the node.
                              If the affinity requirements specified by this field cease to be met
                              at some point during pod execution (e.g. due to an update), the system
                              may or may not try to eventually evict the pod from its node.
                            properties:
                              nodeSelectorTerms:
                                description: Required. A list of node selector terms.
                                  The terms are ORed.
                                items:
                                  description: |-
                                    A null or empty node selector term matches no objects. The requirements of
                                    them are ANDed.
                                    The TopologySelectorTerm type implements a subset of the NodeSelectorTerm.
                                  properties:
                                    matchExpressions:
                                      description: A list of node selector requirements
                                        by node's labels.
                                      items:
                                        description: |-
                                          A node selector requirement is a selector that contains values, a key, and an operator
                                          that relates the key and values.
                                        properties:
                                          key:
                                            description: The label key that the selector
                                              applies to.
                                            type: string
                                          operator:
                                            description: |-
                                              Represents a key's relationship to a set of values.
                                              Valid operators are In, NotIn, Exists, DoesNotExist. Gt, and Lt.
                                            type: string
                                          values:
                                            description: |-
                                              An array of string values. If the operator is In or NotIn,
                                              the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                              the values array must be empty. If the operator is Gt or Lt, the values
                                              array must have a single element, which will be interpreted as an integer.
                                              This array is replaced during a strategic merge patch.
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchFields:
                                      description: A list of node selector requirements
                                        by node's fields.
                                      items:
                                        description: |-
                                          A node selector requirement is a selector that contains values, a key, and an operator
                                          that relates the key and values.
                                        properties:
                                          key:
                                            description: The label key that the selector
                                              applies to.
                                            type: string
                                          operator:
                                            description: |-
                                              Represents a key's relationship to a set of values.
                                              Valid operators are In, NotIn, Exists, DoesNotExist. Gt, and Lt.
                                            type: string
                                          values:
                                            description: |-
                                              An array of string values. If the operator is In or NotIn,
                                              the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                              the values array must be empty. If the operator is Gt or Lt, the values
                                              array must have a single element, which will be interpreted as an integer.
                                              This array is replaced during a strategic merge patch.
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                  type: object
                                  x-kubernetes-map-type: atomic
                                type: array
                                x-kubernetes-list-type: atomic
                            required:
                            - nodeSelectorTerms
                            type: object
                            x-kubernetes-map-type: atomic
                        type: object
                      podAffinity:
                        description: Describes pod affinity scheduling rules (e.g.
                          co-locate this pod in the same node, zone, etc. as some
                          other pod(s)).
                        properties:
                          preferredDuringSchedulingIgnoredDuringExecution:
                            description: |-
                              The scheduler will prefer to schedule pods to nodes that satisfy
                              the affinity expressions specified by this field, but it may choose
                              a node that violates one or more of the expressions. The node that is
                              most preferred is the one with the greatest sum of weights, i.e.
                              for each node that meets all of the scheduling requirements (resource
                              request, requiredDuringScheduling affinity expressions, etc.),
                              compute a sum by iterating through the elements of this field and adding
                              "weight" to the sum if the node has pods which matches the corresponding podAffinityTerm; the
                              node(s) with the highest sum are the most preferred.
                            items:
                              description: The weights of all of the matched WeightedPodAffinityTerm
                                fields are added per-node to find the most preferred
                                node(s)
                              properties:
                                podAffinityTerm:
                                  description: Required. A pod affinity term, associated
                                    with the corresponding weight.
                                  properties:
                                    labelSelector:
                                      description: |-
                                        A label query over a set of resources, in this case pods.
                                        If it's null, this PodAffinityTerm matches with no Pods.
                                      properties:
                                        matchExpressions:
                                          description: matchExpressions is a list
                                            of label selector requirements. The requirements
                                            are ANDed.
                                          items:
                                            description: |-
                                              A label selector requirement is a selector that contains values, a key, and an operator that
                                              relates the key and values.
                                            properties:
                                              key:
                                                description: key is the label key
                                                  that the selector applies to.
                                                type: string
                                              operator:
                                                description: |-
                                                  operator represents a key's relationship to a set of values.
                                                  Valid operators are In, NotIn, Exists and DoesNotExist.
                                                type: string
                                              values:
                                                description: |-
                                                  values is an array of string values. If the operator is In or NotIn,
                                                  the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                                  the values array must be empty. This array is replaced during a strategic
                                                  merge patch.
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          description: |-
                                            matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                                            map is equivalent to an element of matchExpressions, whose key field is "key", the
                                            operator is "In", and the values array contains only "value". The requirements are ANDed.
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    matchLabelKeys:
                                      description: |-
                                        MatchLabelKeys is a set of pod label keys to select which pods will
                                        be taken into consideration. The keys are used to lookup values from the
                                        incoming pod labels, those key-value labels are merged with `labelSelector` as `key in (value)`
                                        to select the group of existing pods which pods will be taken into consideration
                                        for the incoming pod's pod (anti) affinity. Keys that don't exist in the incoming
                                        pod labels will be ignored. The default value is empty.
                                        The same key is forbidden to exist in both matchLabelKeys and labelSelector.
                                        Also, matchLabelKeys cannot be set when labelSelector isn't set.
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    mismatchLabelKeys:
                                      description: |-
                                        MismatchLabelKeys is a set of pod label keys to select which pods will
                                        be taken into consideration. The keys are used to lookup values from the
                                        incoming pod labels, those key-value labels are merged with `labelSelector` as `key notin (value)`
                                        to select the group of existing pods which pods will be taken into consideration
                                        for the incoming pod's pod (anti) affinity. Keys that don't exist in the incoming
                                        pod labels will be ignored. The default value is empty.
                                        The same key is forbidden to exist in both mismatchLabelKeys and labelSelector.
                                        Also, mismatchLabelKeys cannot be set when labelSelector isn't set.
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    namespaceSelector:
                                      description: |-
                                        A label query over the set of namespaces that the term applies to.
                                        The term is applied to the union of the namespaces selected by this field
                                        and the ones listed in the namespaces field.
                                        null selector and null or empty namespaces list means "this pod's namespace".
                                        An empty selector ({}) matches all namespaces.
                                      properties:
                                        matchExpressions:
                                          description: matchExpressions is a list
                                            of label selector requirements. The requirements
                                            are ANDed.
                                          items:
                                            description: |-
                                              A label selector requirement is a selector that contains values, a key, and an operator that
                                              relates the key and values.
                                            properties:
                                              key:
                                                description: key is the label key
                                                  that the selector applies to.
                                                type: string
                                              operator:
                                                description: |-
                                                  operator represents a key's relationship to a set of values.
                                                  Valid operators are In, NotIn, Exists and DoesNotExist.
                                                type: string
                                              values:
                                                description: |-
                                                  values is an array of string values. If the operator is In or NotIn,
                                                  the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                                  the values array must be empty. This array is replaced during a strategic
                                                  merge patch.
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          description: |-
                                            matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                                            map is equivalent to an element of matchExpressions, whose key field is "key", the
                                            operator is "In", and the values array contains only "value". The requirements are ANDed.
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    namespaces:
                                      description: |-
                                        namespaces specifies a static list of namespace names that the term applies to.
                                        The term is applied to the union of the namespaces listed in this field
                                        and the ones selected by namespaceSelector.
                                        null or empty namespaces list and null namespaceSelector means "this pod's namespace".
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    topologyKey:
                                      description: |-
                                        This pod should be co-located (affinity) or not co-located (anti-affinity) with the pods matching
                                        the labelSelector in the specified namespaces, where co-located is defined as running on a node
                                        whose value of the label with key topologyKey matches that of any node on which any of the
                                        selected pods is running.
                                        Empty topologyKey is not allowed.
                                      type: string
                                  required:
                                  - topologyKey
                                  type: object
                                weight:
                                  description: |-
                                    weight associated with matching the corresponding podAffinityTerm,
                                    in the range 1-100.
                                  format: int32
                                  type: integer
                              required:
                              - podAffinityTerm
                              - weight
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                          requiredDuringSchedulingIgnoredDuringExecution:
                            description: |-
                              If the affinity requirements specified by this field are not met at
                              scheduling time, the pod will not be scheduled onto the node.
                              If the affinity requirements specified by this field cease to be met
                              at some point during pod execution (e.g. due to a pod label update), the
                              system may or may not try to eventually evict the pod from its node.
                              When there are multiple elements, the lists of nodes corresponding to each
                              podAffinityTerm are intersected, i.e. all terms must be satisfied.
                            items:
                              description: |-
                                Defines a set of pods (namely those matching the labelSelector
                                relative to the given namespace(s)) that this pod should be
                                co-located (affinity) or not co-located (anti-affinity) with,
                                where co-located is defined as running on a node whose value of
                                the label with key <topologyKey> matches that of any node on which
                                a pod of the set of pods is running
                              properties:
                                labelSelector:
                                  description: |-
                                    A label query over a set of resources, in this case pods.
                                    If it's null, this PodAffinityTerm matches with no Pods.
                                  properties:
                                    matchExpressions:
                                      description: matchExpressions is a list of label
                                        selector requirements. The requirements are
                                        ANDed.
                                      items:
                                        description: |-
                                          A label selector requirement is a selector that contains values, a key, and an operator that
                                          relates the key and values.
                                        properties:
                                          key:
                                            description: key is the label key that
                                              the selector applies to.
                                            type: string
                                          operator:
                                            description: |-
                                              operator represents a key's relationship to a set of values.
                                              Valid operators are In, NotIn, Exists and DoesNotExist.
                                            type: string
                                          values:
                                            description: |-
                                              values is an array of string values. If the operator is In or NotIn,
                                              the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                              the values array must be empty. This array is replaced during a strategic
                                              merge patch.
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      description: |-
                                        matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                                        map is equivalent to an element of matchExpressions, whose key field is "key", the
                                        operator is "In", and the values array contains only "value". The requirements are ANDed.
                                      type: object
                                  type: object
                                  x-kubernetes-map-type: atomic
                                matchLabelKeys:
                                  description: |-
                                    MatchLabelKeys is a set of pod label keys to select which pods will
                                    be taken into consideration. The keys are used to lookup values from the
                                    incoming pod labels, those key-value labels are merged with `labelSelector` as `key in (value)`
                                    to select the group of existing pods which pods will be taken into consideration
                                    for the incoming pod's pod (anti) affinity. Keys that don't exist in the incoming
                                    pod labels will be ignored. The default value is empty.
                                    The same key is forbidden to exist in both matchLabelKeys and labelSelector.
                                    Also, matchLabelKeys cannot be set when labelSelector isn't set.
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                mismatchLabelKeys:
                                  description: |-
                                    MismatchLabelKeys is a set of pod label keys to select which pods will
                                    be taken into consideration. The keys are used to lookup values from the
                                    incoming pod labels, those key-value labels are merged with `labelSelector` as `key notin (value)`
                                    to select the group of existing pods which pods will be taken into consideration
                                    for the incoming pod's pod (anti) affinity. Keys that don't exist in the incoming
                                    pod labels will be ignored. The default value is empty.
                                    The same key is forbidden to exist in both mismatchLabelKeys and labelSelector.
                                    Also, mismatchLabelKeys cannot be set when labelSelector isn't set.
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                namespaceSelector:
                                  description: |-
                                    A label query over the set of namespaces that the term applies to.
                                    The term is applied to the union of the namespaces selected by this field
                                    and the ones listed in the namespaces field.
                                    null selector and null or empty namespaces list means "this pod's namespace".
                                    An empty selector ({}) matches all namespaces.
                                  properties:
                                    matchExpressions:
                                      description: matchExpressions is a list of label
                                        selector requirements. The requirements are
                                        ANDed.
                                      items:
                                        description: |-
                                          A label selector requirement is a selector that contains values, a key, and an operator that
                                          relates the key and values.
                                        properties:
                                          key:
                                            description: key is the label key that
                                              the selector applies to.
                                            type: string
                                          operator:
                                            description: |-
                                              operator represents a key's relationship to a set of values.
                                              Valid operators are In, NotIn, Exists and DoesNotExist.
                                            type: string
                                          values:
                                            description: |-
                                              values is an array of string values. If the operator is In or NotIn,
                                              the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                              the values array must be empty. This array is replaced during a strategic
                                              merge patch.
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      description: |-
                                        matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                                        map is equivalent to an element of matchExpressions, whose key field is "key", the
                                        operator is "In", and the values array contains only "value". The requirements are ANDed.
                                      type: object
                                  type: object
                                  x-kubernetes-map-type: atomic
                                namespaces:
                                  description: |-
                                    namespaces specifies a static list of namespace names that the term applies to.
                                    The term is applied to the union of the namespaces listed in this field
                                    and the ones selected by namespaceSelector.
                                    null or empty namespaces list and null namespaceSelector means "this pod's namespace".
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                topologyKey:
                                  description: |-
                                    This pod should be co-located (affinity) or not co-located (anti-affinity) with the pods matching
                                    the labelSelector in the specified namespaces, where co-located is defined as running on a node
                                    whose value of the label with key topologyKey matches that of any node on which any of the
                                    selected pods is running.
                                    Empty topologyKey is not allowed.
                                  type: string
                              required:
                              - topologyKey
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                        type: object
                      podAntiAffinity:
                        description: Describes pod anti-affinity scheduling rules
                          (e.g. avoid putting this pod in the same node, zone, etc.
                          as some other pod(s)).
                        properties:
                          preferredDuringSchedulingIgnoredDuringExecution:
                            description: |-
                              The scheduler will prefer to schedule pods to nodes that satisfy
                              the anti-affinity expressions specified by this field, but it may choose
                              a node that violates one or more of the expressions. The node that is
                              most preferred is the one with the greatest sum of weights, i.e.
                              for each node that meets all of the scheduling requirements (resource
                              request, requiredDuringScheduling anti-affinity expressions, etc.),
                              compute a sum by iterating through the elements of this field and subtracting
                              "weight" from the sum if the node has pods which matches the corresponding podAffinityTerm; the
                              node(s) with the highest sum are the most preferred.
                            items:
                              description: The weights of all of the matched WeightedPodAffinityTerm
                                fields are added per-node to find the most preferred
                                node(s)
                              properties:
                                podAffinityTerm:
                                  description: Required. A pod affinity term, associated
                                    with the corresponding weight.
                                  properties:
                                    labelSelector:
                                      description: |-
                                        A label query over a set of resources, in this case pods.
                                        If it's null, this PodAffinityTerm matches with no Pods.
                                      properties:
                                        matchExpressions:
                                          description: matchExpressions is a list
                                            of label selector requirements. The requirements
                                            are ANDed.
                                          items:
                                            description: |-
                                              A label selector requirement is a selector that contains values, a key, and an operator that
                                              relates the key and values.
                                            properties:
                                              key:
                                                description: key is the label key
                                                  that the selector applies to.
                                                type: string
                                              operator:
                                                description: |-
                                                  operator represents a key's relationship to a set of values.
                                                  Valid operators are In, NotIn, Exists and DoesNotExist.
                                                type: string
                                              values:
                                                description: |-
                                                  values is an array of string values. If the operator is In or NotIn,
                                                  the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                                  the values array must be empty. This array is replaced during a strategic
                                                  merge patch.
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          description: |-
                                            matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                                            map is equivalent to an element of matchExpressions, whose key field is "key", the
                                            operator is "In", and the values array contains only "value". The requirements are ANDed.
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    matchLabelKeys:
                                      description: |-
                                        MatchLabelKeys is a set of pod label keys to select which pods will
                                        be taken into consideration. The keys are used to lookup values from the
                                        incoming pod labels, those key-value labels are merged with `labelSelector` as `key in (value)`
                                        to select the group of existing pods which pods will be taken into consideration
                                        for the incoming pod's pod (anti) affinity. Keys that don't exist in the incoming
                                        pod labels will be ignored. The default value is empty.
                                        The same key is forbidden to exist in both matchLabelKeys and labelSelector.
                                        Also, matchLabelKeys cannot be set when labelSelector isn't set.
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    mismatchLabelKeys:
                                      description: |-
                                        MismatchLabelKeys is a set of pod label keys to select which pods will
                                        be taken into consideration. The keys are used to lookup values from the
                                        incoming pod labels, those key-value labels are merged with `labelSelector` as `key notin (value)`
                                        to select the group of existing pods which pods will be taken into consideration
                                        for the incoming pod's pod (anti) affinity. Keys that don't exist in the incoming
                                        pod labels will be ignored. The default value is empty.
                                        The same key is forbidden to exist in both mismatchLabelKeys and labelSelector.
                                        Also, mismatchLabelKeys cannot be set when labelSelector isn't set.
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    namespaceSelector:
                                      description: |-
                                        A label query over the set of namespaces that the term applies to.
                                        The term is applied to the union of the namespaces selected by this field
                                        and the ones listed in the namespaces field.
                                        null selector and null or empty namespaces list means "this pod's namespace".
                                        An empty selector ({}) matches all namespaces.
                                      properties:
                                        matchExpressions:
                                          description: matchExpressions is a list
                                            of label selector requirements. The requirements
                                            are ANDed.
                                          items:
                                            description: |-
                                              A label selector requirement is a selector that contains values, a key, and an operator that
                                              relates the key and values.
                                            properties:
                                              key:
                                                description: key is the label key
                                                  that the selector applies to.
                                                type: string
                                              operator:
                                                description: |-
                                                  operator represents a key's relationship to a set of values.
                                                  Valid operators are In, NotIn, Exists and DoesNotExist.
                                                type: string
                                              values:
                                                description: |-
                                                  values is an array of string values. If the operator is In or NotIn,
                                                  the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                                  the values array must be empty. This array is replaced during a strategic
                                                  merge patch.
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          description: |-
                                            matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                                            map is equivalent to an element of matchExpressions, whose key field is "key", the
                                            operator is "In", and the values array contains only "value". The requirements are ANDed.
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    namespaces:
                                      description: |-
                                        namespaces specifies a static list of namespace names that the term applies to.
                                        The term is applied to the union of the namespaces listed in this field
                                        and the ones selected by namespaceSelector.
                                        null or empty namespaces list and null namespaceSelector means "this pod's namespace".
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    topologyKey:
                                      description: |-
                                        This pod should be co-located (affinity) or not co-located (anti-affinity) with the pods matching
                                        the labelSelector in the specified namespaces, where co-located is defined as running on a node
                                        whose value of the label with key topologyKey matches that of any node on which any of the
                                        selected pods is running.
                                        Empty topologyKey is not allowed.
                                      type: string
                                  required:
                                  - topologyKey
                                  type: object
                                weight:
                                  description: |-
                                    weight associated with matching the corresponding podAffinityTerm,
                                    in the range 1-100.
                                  format: int32
                                  type: integer
                              required:
                              - podAffinityTerm
                              - weight
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                          requiredDuringSchedulingIgnoredDuringExecution:
                            description: |-
                              If the anti-affinity requirements specified by this field are not met at
                              scheduling time, the pod will not be scheduled onto the node.
                              If the anti-affinity requirements specified by this field cease to be met
                              at some point during pod execution (e.g. due to a pod label update), the
                              system may or may not try to eventually evict the pod from its node.
                              When there are multiple elements, the lists of nodes corresponding to each
                              podAffinityTerm are intersected, i.e. all terms must be satisfied.
                            items:
                              description: |-
                                Defines a set of pods (namely those matching the labelSelector
                                relative to the given namespace(s)) that this pod should be
                                co-located (affinity) or not co-located (anti-affinity) with,
                                where co-located is defined as running on a node whose value of
                                the label with key <topologyKey> matches that of any node on which
                                a pod of the set of pods is running
                              properties:
                                labelSelector:
                                  description: |-
                                    A label query over a set of resources, in this case pods.
                                    If it's null, this PodAffinityTerm matches with no Pods.
                                  properties:
                                    matchExpressions:
                                      description: matchExpressions is a list of label
                                        selector requirements. The requirements are
                                        ANDed.
                                      items:
                                        description: |-
                                          A label selector requirement is a selector that contains values, a key, and an operator that
                                          relates the key and values.
                                        properties:
                                          key:
                                            description: key is the label key that
                                              the selector applies to.
                                            type: string
                                          operator:
                                            description: |-
                                              operator represents a key's relationship to a set of values.
                                              Valid operators are In, NotIn, Exists and DoesNotExist.
                                            type: string
                                          values:
                                            description: |-
                                              values is an array of string values. If the operator is In or NotIn,
                                              the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                              the values array must be empty. This array is replaced during a strategic
                                              merge patch.
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      description: |-
                                        matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                                        map is equivalent to an element of matchExpressions, whose key field is "key", the
                                        operator is "In", and the values array contains only "value". The requirements are ANDed.
                                      type: object
                                  type: object
                                  x-kubernetes-map-type: atomic
                                matchLabelKeys:
                                  description: |-
                                    MatchLabelKeys is a set of pod label keys to select which pods will
                                    be taken into consideration. The keys are used to lookup values from the
                                    incoming pod labels, those key-value labels are merged with `labelSelector` as `key in (value)`
                                    to select the group of existing pods which pods will be taken into consideration
                                    for the incoming pod's pod (anti) affinity. Keys that don't exist in the incoming
                                    pod labels will be ignored. The default value is empty.
                                    The same key is forbidden to exist in both matchLabelKeys and labelSelector.
                                    Also, matchLabelKeys cannot be set when labelSelector isn't set.
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                mismatchLabelKeys:
                                  description: |-
                                    MismatchLabelKeys is a set of pod label keys to select which pods will
                                    be taken into consideration. The keys are used to lookup values from the
                                    incoming pod labels, those key-value labels are merged with `labelSelector` as `key notin (value)`
                                    to select the group of existing pods which pods will be taken into consideration
                                    for the incoming pod's pod (anti) affinity. Keys that don't exist in the incoming
                                    pod labels will be ignored. The default value is empty.
                                    The same key is forbidden to exist in both mismatchLabelKeys and labelSelector.
                                    Also, mismatchLabelKeys cannot be set when labelSelector isn't set.
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                namespaceSelector:
                                  description: |-
                                    A label query over the set of namespaces that the term applies to.
                                    The term is applied to the union of the namespaces selected by this field
                                    and the ones listed in the namespaces field.
                                    null selector and null or empty namespaces list means "this pod's namespace".
                                    An empty selector ({}) matches all namespaces.
                                  properties:
                                    matchExpressions:
                                      description: matchExpressions is a list of label
                                        selector requirements. The requirements are
                                        ANDed.
                                      items:
                                        description: |-
                                          A label selector requirement is a selector that contains values, a key, and an operator that
                                          relates the key and values.
                                        properties:
                                          key:
                                            description: key is the label key that
                                              the selector applies to.
                                            type: string
                                          operator:
                                            description: |-
                                              operator represents a key's relationship to a set of values.
                                              Valid operators are In, NotIn, Exists and DoesNotExist.
                                            type: string
                                          values:
                                            description: |-
                                              values is an array of string values. If the operator is In or NotIn,
                                              the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                              the values array must be empty. This array is replaced during a strategic
                                              merge patch.
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      description: |-
                                        matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                                        map is equivalent to an element of matchExpressions, whose key field is "key", the
                                        operator is "In", and the values array contains only "value". The requirements are ANDed.
                                      type: object
                                  type: object
                                  x-kubernetes-map-type: atomic
                                namespaces:
                                  description: |-
                                    namespaces specifies a static list of namespace names that the term applies to.
                                    The term is applied to the union of the namespaces listed in this field
                                    and the ones selected by namespaceSelector.
                                    null or empty namespaces list and null namespaceSelector means "this pod's namespace".
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                topologyKey:
                                  description: |-
                                    This pod should be co-located (affinity) or not co-located (anti-affinity) with the pods matching
                                    the labelSelector in the specified namespaces, where co-located is defined as running on a node
                                    whose value of the label with key topologyKey matches that of any node on which any of the
                                    selected pods is running.
                                    Empty topologyKey is not allowed.
                                  type: string
                              required:
                              - topologyKey
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                        type: object
                    type: object
                    x-kubernetes-validations:
                    - message: a weight in nodeAffinity must be from 1 to 100
                      rule: '!has(self.nodeAffinity) || !has(self.nodeAffinity.preferredDuringSchedulingIgnoredDuringExecution)
                        || self.nodeAffinity.preferredDuringSchedulingIgnoredDuringExecution.all(t,
                        t.weight >= 1 && t.weight <= 100)'
                    - message: a weight in podAffinity must be from 1 to 100
                      rule: '!has(self.podAffinity) || !has(self.podAffinity.preferredDuringSchedulingIgnoredDuringExecution)
                        || self.podAffinity.preferredDuringSchedulingIgnoredDuringExecution.all(t,
                        t.weight >= 1 && t.weight <= 100)'
                    - message: a weight in podAntiAffinity must be from 1 to 100
                      rule: '!has(self.podAntiAffinity) || !has(self.podAntiAffinity.preferredDuringSchedulingIgnoredDuringExecution)
                        || self.podAntiAffinity.preferredDuringSchedulingIgnoredDuringExecution.all(t,
                        t.weight >= 1 && t.weight <= 100)'
                  annotations:
                    additionalProperties:
                      type: string
                    description: Annotations go on the Jobs and their pods.
                    maxProperties: 64
                    type: object
                  deadline:
                    description: |-
                      Deadline is how long a Job may take, such as 90m. Time spent suspended in a queue does not
                      count. The default is 12h.
                    pattern: ^[1-9][0-9]{0,4}[hms]([0-9]{1,2}[ms]){0,2}$
                    type: string
                  imagePullSecrets:
                    description: ImagePullSecrets name Secrets in this namespace with
                      which to pull the operator's image.
                    items:
                      description: LocalReference names an object in the resource's
                        own namespace.
                      properties:
                        name:
                          description: Name is the object's name.
                          maxLength: 253
                          pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                          type: string
                      required:
                      - name
                      type: object
                    type: array
                  labels:
                    additionalProperties:
                      type: string
                    description: |-
                      Labels go on the Jobs and their pods. With kueue.x-k8s.io/queue-name, Jobs are created
                      suspended, for Kueue to admit.
                    maxProperties: 64
                    type: object
                  nodeSelector:
                    additionalProperties:
                      type: string
                    description: NodeSelector is the pods' node selector.
                    type: object
                  pendingDeadline:
                    description: |-
                      PendingDeadline is how long a Job may go without a running pod before the attempt fails.
                      Time spent suspended in a queue does not count. The default is 30m.
                    pattern: ^[1-9][0-9]{0,4}[hms]([0-9]{1,2}[ms]){0,2}$
                    type: string
                  priorityClassName:
                    description: PriorityClassName is the pods' priority class.
                    type: string
                  resources:
                    description: |-
                      Resources are each pod's requests and limits. Without any, a pod requests 500m of CPU and
                      512Mi of memory and has no limit. Where a LimitRange would refuse either, its default applies.
                    properties:
                      limits:
                        description: Limits is the most that a pod may use. A run
                          sizes its threads and its heap to fit.
                        properties:
                          cpu:
                            anyOf:
                            - type: integer
                            - type: string
                            description: CPU is a number of cores, such as 2 or 500m.
                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                            x-kubernetes-int-or-string: true
                            x-kubernetes-validations:
                            - message: must be a quantity such as 2 or 500m
                              rule: type(self) == int || self.matches('^[0-9]{1,9}([.][0-9]{1,3})?m?$')
                          ephemeral-storage:
                            anyOf:
                            - type: integer
                            - type: string
                            description: EphemeralStorage is the room for the downloaded
                              snapshot, such as 10Gi.
                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                            x-kubernetes-int-or-string: true
                            x-kubernetes-validations:
                            - message: must be a quantity such as 10Gi
                              rule: type(self) == int || self.matches('^[0-9]{1,15}([.][0-9]{1,3})?(k|Ki|[MGT]i?)?$')
                          memory:
                            anyOf:
                            - type: integer
                            - type: string
                            description: Memory is a size, such as 4Gi.
                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                            x-kubernetes-int-or-string: true
                            x-kubernetes-validations:
                            - message: must be a quantity such as 4Gi
                              rule: type(self) == int || self.matches('^[0-9]{1,15}([.][0-9]{1,3})?(k|Ki|[MGT]i?)?$')
                        type: object
                      requests:
                        description: Requests is what the scheduler sets aside.
                        properties:
                          cpu:
                            anyOf:
                            - type: integer
                            - type: string
                            description: CPU is a number of cores, such as 2 or 500m.
                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                            x-kubernetes-int-or-string: true
                            x-kubernetes-validations:
                            - message: must be a quantity such as 2 or 500m
                              rule: type(self) == int || self.matches('^[0-9]{1,9}([.][0-9]{1,3})?m?$')
                          ephemeral-storage:
                            anyOf:
                            - type: integer
                            - type: string
                            description: EphemeralStorage is the room for the downloaded
                              snapshot, such as 10Gi.
                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                            x-kubernetes-int-or-string: true
                            x-kubernetes-validations:
                            - message: must be a quantity such as 10Gi
                              rule: type(self) == int || self.matches('^[0-9]{1,15}([.][0-9]{1,3})?(k|Ki|[MGT]i?)?$')
                          memory:
                            anyOf:
                            - type: integer
                            - type: string
                            description: Memory is a size, such as 4Gi.
                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                            x-kubernetes-int-or-string: true
                            x-kubernetes-validations:
                            - message: must be a quantity such as 4Gi
                              rule: type(self) == int || self.matches('^[0-9]{1,15}([.][0-9]{1,3})?(k|Ki|[MGT]i?)?$')
                        type: object
                    type: object
                  shards:
                    description: |-
                      Shards spreads a run's tasks over this many pods, after which one more pod selects and
                      writes the run. The result is the same for any number. The default is 1.
                    format: int32
                    maximum: 256
                    minimum: 1
                    type: integer
                  tolerations:
                    description: Tolerations are the pods' tolerations.
                    items:
                      description: |-
                        The pod this Toleration is attached to tolerates any taint that matches
                        the triple <key,value,effect> using the matching operator <operator>.
                      properties:
                        effect:
                          description: |-
                            Effect indicates the taint effect to match. Empty means match all taint effects.
                            When specified, allowed values are NoSchedule, PreferNoSchedule and NoExecute.
                          type: string
                        key:
                          description: |-
                            Key is the taint key that the toleration applies to. Empty means match all taint keys.
                            If the key is empty, operator must be Exists; this combination means to match all values and all keys.
                          type: string
                        operator:
                          description: |-
                            Operator represents a key's relationship to the value.
                            Valid operators are Exists, Equal, Lt, and Gt. Defaults to Equal.
                            Exists is equivalent to wildcard for value, so that a pod can
                            tolerate all taints of a particular category.
                            Lt and Gt perform numeric comparisons (requires feature gate TaintTolerationComparisonOperators).
                          type: string
                        tolerationSeconds:
                          description: |-
                            TolerationSeconds represents the period of time the toleration (which must be
                            of effect NoExecute, otherwise this field is ignored) tolerates the taint. By default,
                            it is not set, which means tolerate the taint forever (do not evict). Zero and
                            negative values will be treated as 0 (evict immediately) by the system.
                          format: int64
                          type: integer
                        value:
                          description: |-
                            Value is the taint value the toleration matches to.
                            If the operator is Exists, the value should be empty, otherwise just a regular string.
                          type: string
                      type: object
                    type: array
                type: object
              notify:
                description: |-
                  Notify names up to 5 webhooks that are told when a list is published, needs approval, has
                  failed or is overdue.
                items:
                  description: Webhook receives announcements.
                  properties:
                    events:
                      description: Events names the announcements to send. The default
                        is all four.
                      items:
                        description: Event is a kind of announcement.
                        enum:
                        - published
                        - needs-approval
                        - failed
                        - overdue
                        type: string
                      minItems: 1
                      type: array
                      x-kubernetes-list-type: set
                    format:
                      description: Format is slack or teams for a message to people,
                        or cloudevents for a program.
                      enum:
                      - slack
                      - teams
                      - cloudevents
                      type: string
                    link:
                      description: |-
                        Link is a web page for each announcement to point to, such as the bucket's console. "{run}"
                        and "{term}" in it stand for the announcement's run and term.
                      maxLength: 1024
                      pattern: ^https?://[^\s<>|]+$
                      type: string
                    overdueAfter:
                      description: OverdueAfter is how long a list may be due before
                        it is announced as overdue. The default is 24h.
                      pattern: ^[1-9][0-9]{0,4}[hms]([0-9]{1,2}[ms]){0,2}$
                      type: string
                    secretRef:
                      description: |-
                        SecretRef names a Secret in this namespace that holds the webhook's URL under the key
                        address. It may also hold a bearer token under token, and a private authority under ca.crt.
                      properties:
                        name:
                          description: Name is the object's name.
                          maxLength: 253
                          pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                          type: string
                      required:
                      - name
                      type: object
                  required:
                  - format
                  - secretRef
                  type: object
                maxItems: 5
                type: array
                x-kubernetes-validations:
                - message: each webhook needs a Secret of its own
                  rule: self.all(a, self.exists_one(b, a.secretRef.name == b.secretRef.name))
              publish:
                description: Publish says where results go and which run is published.
                properties:
                  approved:
                    description: Approved names held runs that may be published.
                    items:
                      description: RunID names a run, as status and the bucket's runs/
                        folder spell it.
                      maxLength: 128
                      pattern: ^[A-Za-z0-9][A-Za-z0-9._-]*$
                      type: string
                    maxItems: 200
                    type: array
                  formerOwner:
                    description: |-
                      FormerOwner names the resource from which this one takes the prefix over, with all its runs, as
                      after a rename: <name> in this namespace, or <namespace>/<name>. It can be removed afterwards.
                    maxLength: 317
                    pattern: ^([a-z0-9-]+/)?[a-z0-9.-]+$
                    type: string
                  gates:
                    description: |-
                      Gates are limits that a run must meet. One that misses any is held: it is not published until
                      it is approved.
                    properties:
                      maxCoverageGap:
                        description: |-
                          MaxCoverageGap is the widest difference in coverage, in percentage points, between two groups
                          of a protected column.
                        maxLength: 16
                        pattern: ^(100(\.0+)?|[1-9][0-9]?(\.[0-9]+)?|0\.[0-9]*[1-9][0-9]*)
                          ?%$
                        type: string
                      maxListSize:
                        description: MaxListSize is the longest list to publish. Unlike
                          selection.capacity, it never cuts a list.
                        format: int32
                        maximum: 1000000000
                        minimum: 1
                        type: integer
                      minListSize:
                        description: MinListSize is the shortest list to publish.
                        format: int32
                        maximum: 1000000000
                        minimum: 1
                        type: integer
                      minPrecision:
                        description: MinPrecision is the least share of dropouts among
                          the test rows that the model lists.
                        maxLength: 16
                        pattern: ^(100(\.0+)?|[1-9][0-9]?(\.[0-9]+)?|0\.[0-9]*[1-9][0-9]*)
                          ?%$
                        type: string
                      minRecall:
                        description: |-
                          MinRecall is the least coverage on the test, which is the share of its past dropouts that the
                          model must list, such as 70%.
                        maxLength: 16
                        pattern: ^(100(\.0+)?|[1-9][0-9]?(\.[0-9]+)?|0\.[0-9]*[1-9][0-9]*)
                          ?%$
                        type: string
                    type: object
                  keepRuns:
                    description: |-
                      KeepRuns deletes all but this many of the newest runs, and never the published one or the
                      one that a pin replaced. Without it, every run is kept.
                    format: int32
                    maximum: 1000000000
                    minimum: 1
                    type: integer
                  pin:
                    description: Pin publishes this run and no other, for as long
                      as it is set. Use it to roll back.
                    maxLength: 128
                    pattern: ^[A-Za-z0-9][A-Za-z0-9._-]*$
                    type: string
                  prefix:
                    description: |-
                      Prefix is the folder in the bucket for latest.json and the runs. The default is
                      <namespace>/<name>. It belongs to one resource.
                    maxLength: 512
                    type: string
                    x-kubernetes-validations:
                    - message: must be a plain relative path, such as results/undergraduates
                      rule: '!self.startsWith(''/'') && !self.contains(''//'') &&
                        !self.matches(''(^|/)[.][.]?(/|$)'')'
                    - message: 'must not hold {term}: all terms share one prefix'
                      rule: '!self.contains(''{term}'')'
                  requireApproval:
                    description: RequireApproval holds every run until it is approved.
                    type: boolean
                  statusIDs:
                    description: StatusIDs shows the listed students' ids in status,
                      to everyone who can read the resource.
                    type: boolean
                type: object
                x-kubernetes-validations:
                - message: formerOwner needs prefix, set to the one that the former
                    owner used
                  rule: '!has(self.formerOwner) || has(self.prefix)'
              schedule:
                description: |-
                  Schedule says when each term begins. Without it there is one run per change of cohort or
                  selection.
                properties:
                  cron:
                    description: |-
                      Cron begins a term at each time that a five-field expression matches. The term is named for
                      its date, such as 2027-03-02, or 2027-03-02T0600 if several can begin on one day.
                    maxLength: 128
                    minLength: 1
                    type: string
                  refresh:
                    description: |-
                      Refresh is a five-field cron expression for fresh lists within each term, such as "0 6 * * 1"
                      for Mondays. Each waits for a newer export, and passes the same checks and gates as the first.
                    maxLength: 128
                    minLength: 1
                    type: string
                    x-kubernetes-validations:
                    - message: must be five fields (minute, hour, day, month and weekday),
                        such as '0 6 * * 1'
                      rule: self.matches(r'^\s*(@[a-z]+|(\S+\s+){4}\S+)\s*$')
                  terms:
                    description: Terms names each term and its start, in any order.
                      A term lasts until the next begins.
                    items:
                      description: Term is a named date.
                      properties:
                        at:
                          description: |-
                            At is when the term's run is due, in the schedule's time zone: 2027-03-02T06:00, with
                            optional seconds, or 2027-03-02 for midnight.
                          maxLength: 19
                          pattern: ^[0-9]{4}-[0-9]{2}-[0-9]{2}(T[0-9]{2}:[0-9]{2}(:[0-9]{2})?)?$
                          type: string
                        name:
                          description: Name replaces "{term}" in paths and begins
                            the ids of the term's runs.
                          maxLength: 40
                          pattern: ^[A-Za-z0-9][A-Za-z0-9._-]*$
                          type: string
                      required:
                      - at
                      - name
                      type: object
                    maxItems: 200
                    minItems: 1
                    type: array
                    x-kubernetes-list-map-keys:
                    - name
                    x-kubernetes-list-type: map
                  timeZone:
                    description: |-
                      TimeZone is an IANA name, such as Asia/Seoul. The default is UTC. A time that the clocks
                      skip means the moment they jump, and one that they repeat means its first occurrence.
                    maxLength: 64
                    type: string
                type: object
                x-kubernetes-validations:
                - message: set either terms or cron
                  rule: has(self.terms) != has(self.cron)
              selection:
                description: Selection says how the model and the list are chosen.
                properties:
                  capacity:
                    description: |-
                      Capacity is the longest list that counsellors can take, as a count or a share of the roster.
                      If the coverage needs a longer list, the list is cut to this length.
                    x-kubernetes-int-or-string: true
                  compareLists:
                    description: CompareLists refits every candidate to report how
                      far its list overlaps the chosen one.
                    type: boolean
                  compareWith:
                    description: |-
                      CompareWith is the office's own rule, such as a GPA under 2.0. Report, backtest and track
                      record set it against an equally long list of the model's. Without it, they take the single
                      column that does best in validation. It never changes the list.
                    properties:
                      above:
                        description: Above lists the students whose value is over
                          this one.
                        type: number
                      below:
                        description: Below lists the students whose value is under
                          this one, such as 2.0.
                        type: number
                      column:
                        description: Column holds numbers, or yes and no. In a history,
                          the student's latest known value counts.
                        minLength: 1
                        type: string
                      direction:
                        description: Direction lists the students with the lowest
                          or the highest values, as many as the model lists.
                        enum:
                        - lowest
                        - highest
                        type: string
                    required:
                    - column
                    type: object
                    x-kubernetes-validations:
                    - message: give exactly one of direction, below and above
                      rule: '[has(self.direction), has(self.below), has(self.above)].filter(given,
                        given).size() == 1'
                  confidence:
                    description: |-
                      Confidence lengthens the list until it reaches the coverage with this probability. Without
                      it, a list reaches the coverage in about half of the terms and falls a little short in the rest.
                    maxLength: 16
                    pattern: ^(100(\.0+)?|[1-9][0-9]?(\.[0-9]+)?|0\.[0-9]*[1-9][0-9]*)
                      ?%$
                    type: string
                  coverage:
                    description: |-
                      Coverage is the share of coming dropouts that the list should hold, such as 80%. Without it
                      and a capacity, the preset chooses one from how the models did on past students.
                    maxLength: 16
                    pattern: ^(100(\.0+)?|[1-9][0-9]?(\.[0-9]+)?|0\.[0-9]*[1-9][0-9]*)
                      ?%$
                    type: string
                  grids:
                    additionalProperties:
                      additionalProperties:
                        items:
                          type: number
                        type: array
                      description: Grid lists the values to try for each parameter.
                      type: object
                    description: |-
                      Grids lists the values to try for a learner's parameters, such as {mlp: {width: [32, 64]}}.
                      Every combination of the values is tried.
                    type: object
                  learners:
                    description: Learners names the algorithms to try, in place of
                      the preset's.
                    items:
                      enum:
                      - tree
                      - svm
                      - mlp
                      - forest
                      - gbdt-depthwise
                      - gbdt-symmetric
                      - gbdt-leafwise
                      - lasso
                      - naive-bayes
                      type: string
                    type: array
                  lottery:
                    description: |-
                      Lottery fills the last places of the list by a seeded draw among twice as many students near
                      the cut, so that later reports can say whether being listed helps. It is a count of places or
                      a share of the list, and never takes more than half of the list. The default is no draw.
                    x-kubernetes-int-or-string: true
                  preset:
                    description: |-
                      Preset is the procedure for selecting a model. The default is recommended. The other two follow
                      published studies of a university and of a school network, and are there for comparison.
                    enum:
                    - recommended
                    - university-study
                    - school-study
                    type: string
                  quotas:
                    description: Quotas applies coverage and capacity to each campus
                      or programme, with one model for all.
                    properties:
                      column:
                        description: Column holds the campus or programme.
                        minLength: 1
                        type: string
                      each:
                        description: Each is the limit for every value that values
                          does not name.
                        properties:
                          capacity:
                            description: Capacity is the most students to list, as
                              a count or a share of its roster.
                            x-kubernetes-int-or-string: true
                          coverage:
                            description: Coverage is the share of its coming dropouts
                              that the list should hold.
                            maxLength: 16
                            pattern: ^(100(\.0+)?|[1-9][0-9]?(\.[0-9]+)?|0\.[0-9]*[1-9][0-9]*)
                              ?%$
                            type: string
                        type: object
                      values:
                        additionalProperties:
                          description: Quota is one campus's or programme's limit.
                          properties:
                            capacity:
                              description: Capacity is the most students to list,
                                as a count or a share of its roster.
                              x-kubernetes-int-or-string: true
                            coverage:
                              description: Coverage is the share of its coming dropouts
                                that the list should hold.
                              maxLength: 16
                              pattern: ^(100(\.0+)?|[1-9][0-9]?(\.[0-9]+)?|0\.[0-9]*[1-9][0-9]*)
                                ?%$
                              type: string
                          type: object
                        description: Values holds the limits for single values of
                          the column.
                        type: object
                    required:
                    - column
                    type: object
                  repeats:
                    description: |-
                      Repeats reruns the whole procedure with this many seeds and reports the spread. The
                      published model is still that of seed.
                    format: int32
                    maximum: 100
                    minimum: 1
                    type: integer
                  samplers:
                    description: |-
                      Samplers names the ways to even out leavers and stayers before training, in place of the
                      preset's. Each is tried with each learner.
                    items:
                      enum:
                      - none
                      - smote
                      - borderline-smote
                      - adasyn
                      - undersample
                      - smote-under
                      - rose
                      type: string
                    type: array
                  seed:
                    description: Seed is the number from which every random choice
                      follows, so the same seed gives the same list.
                    format: int64
                    minimum: 0
                    type: integer
                type: object
              snapshot:
                description: Snapshot says when a term's exported files count as complete,
                  and whether new ones start a run.
                properties:
                  marker:
                    description: |-
                      Marker is the key of an object that the export writes last, such as
                      snapshots/{term}/_SUCCESS. No run starts until it exists.
                    maxLength: 1024
                    type: string
                  rerunOnChange:
                    description: |-
                      RerunOnChange runs the term again whenever its snapshot is overwritten. By default a
                      published list stays for its term.
                    type: boolean
                type: object
              storage:
                description: Storage is the bucket that holds the snapshots and receives
                  the results.
                properties:
                  bucket:
                    description: Bucket is the bucket's name.
                    pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{1,61}[A-Za-z0-9]$
                    type: string
                  caBundle:
                    description: CABundle holds the PEM certificates of a private
                      authority that signed the server's.
                    maxLength: 32768
                    type: string
                  encryption:
                    description: Encryption asks the server to encrypt every object
                      written.
                    properties:
                      kmsKeyID:
                        description: KMSKeyID is the key for SSE-KMS. Without it,
                          the server uses its default key.
                        maxLength: 2048
                        type: string
                      type:
                        description: Type is SSE-S3 for the server's own keys, or
                          SSE-KMS.
                        enum:
                        - SSE-S3
                        - SSE-KMS
                        type: string
                    required:
                    - type
                    type: object
                    x-kubernetes-validations:
                    - message: kmsKeyID needs type SSE-KMS
                      rule: self.type == 'SSE-KMS' || !has(self.kmsKeyID)
                  endpoint:
                    description: |-
                      Endpoint is the server's address, such as https://s3.example.edu. TLS is used unless it
                      begins with http://.
                    maxLength: 300
                    pattern: ^(https?://)?[^/@?#\s]+/?$
                    type: string
                  pathStyle:
                    description: PathStyle puts the bucket in the URL's path, even
                      on servers known to take it in the host name.
                    type: boolean
                  region:
                    description: |-
                      Region is the bucket's region. Without it, it is taken from an AWS endpoint's name, or the
                      server is asked.
                    pattern: ^[A-Za-z0-9_-]{1,64}$
                    type: string
                  secretRef:
                    description: |-
                      SecretRef names a Secret in this namespace with AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY
                      and, for temporary credentials, AWS_SESSION_TOKEN.
                    properties:
                      name:
                        description: Name is the object's name.
                        maxLength: 253
                        pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                        type: string
                    required:
                    - name
                    type: object
                  serviceAccountName:
                    description: |-
                      ServiceAccountName names a ServiceAccount in this namespace whose token is exchanged for
                      credentials. Web identity must be enabled at install, and the ServiceAccount labelled
                      dropout-operator.io/web-identity=true.
                    maxLength: 253
                    pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                    type: string
                required:
                - bucket
                - endpoint
                type: object
                x-kubernetes-validations:
                - message: set either secretRef or serviceAccountName
                  rule: has(self.secretRef) != has(self.serviceAccountName)
              suspend:
                description: Suspend starts no more Jobs. One that has started finishes,
                  and approvals and pins still apply.
                type: boolean
            required:
            - cohort
            - storage
            type: object
            x-kubernetes-validations:
            - message: cohort.path holds {term}, which needs a schedule
              rule: has(self.schedule) || !self.cohort.path.contains('{term}')
          status:
            default:
              observedGeneration: -1
            description: Status is a view of the bucket and of the active run.
            properties:
              active:
                description: Active is the run in progress.
                properties:
                  job:
                    description: Job is the name of the Job at work.
                    type: string
                  pendingSeconds:
                    description: PendingSeconds is how long the Job had gone with
                      no running pod when a queue last suspended it.
                    format: int64
                    type: integer
                  pendingSince:
                    description: PendingSince is when the Job was first seen with
                      no running pod, while it has none.
                    format: date-time
                    type: string
                  progress:
                    description: Progress counts the run's tasks, once a pod has reported
                      them.
                    properties:
                      done:
                        description: Done is how many have finished.
                        type: integer
                      stage:
                        description: Stage is the step that the run has reached.
                        type: string
                      total:
                        description: Total is how many there are.
                        type: integer
                    required:
                    - done
                    - total
                    type: object
                  run:
                    description: Run is the run's id.
                    type: string
                required:
                - job
                - run
                type: object
              conditions:
                description: |-
                  Conditions are Ready, Reconciling and Stalled, as kstatus reads them, and UpToDate, which
                  says whether the published list is the current term's and the current spec's. With spec.notify,
                  Announced says whether the webhooks have taken every announcement.
                items:
                  description: Condition contains details for one aspect of the current
                    state of this API Resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        lastTransitionTime is the last time the condition transitioned from one status to another.
                        This should be when the underlying condition changed.  If that is not known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: |-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: |-
                        observedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                        with respect to the current state of the instance.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: |-
                        reason contains a programmatic identifier indicating the reason for the condition's last transition.
                        Producers of specific condition types may define expected values and meanings for this field,
                        and whether the values are considered a guaranteed API.
                        The value should be a CamelCase string.
                        This field may not be empty.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              current:
                description: Current is the published run.
                properties:
                  display:
                    description: Display holds the rounded figures that kubectl get
                      prints.
                    properties:
                      coverage:
                        description: Coverage is list.coverageRange, such as 74-86%.
                          A run without one shows its target coverage.
                        type: string
                      model:
                        description: Model is the model, or the number of groups.
                        type: string
                      threshold:
                        description: Threshold is the threshold, or its range over
                          the groups.
                        type: string
                    required:
                    - coverage
                    - model
                    - threshold
                    type: object
                  finishedAt:
                    description: FinishedAt is when it was written.
                    format: date-time
                    type: string
                  groups:
                    description: Groups holds the choice for each value of cohort.groupBy,
                      up to 50.
                    items:
                      description: Group is one group's choice.
                      properties:
                        model:
                          description: Model is the selected learner and sampler.
                          type: string
                        name:
                          description: Name is the group's value of cohort.groupBy.
                          type: string
                        pooled:
                          description: Pooled is true for a group that is too small
                            for a model of its own, and uses that of all groups.
                          type: boolean
                        targetCoverage:
                          description: TargetCoverage is the share of coming dropouts
                            that the threshold was set to reach.
                          type: number
                        test:
                          description: Test is how the model did on rows that played
                            no part in choosing it.
                          properties:
                            f1:
                              description: F1 is the harmonic mean of precision and
                                recall.
                              type: number
                            listSize:
                              description: ListSize is how many students were listed.
                              type: integer
                            precision:
                              description: Precision is the share of the listed students
                                who dropped out.
                              type: number
                            recall:
                              description: Recall is the share of the dropouts who
                                were listed.
                              type: number
                            rocAuc:
                              description: ROCAUC is the chance that a dropout scored
                                higher than a student who stayed. 0.5 is guessing.
                              type: number
                          required:
                          - f1
                          - listSize
                          - precision
                          - recall
                          - rocAuc
                          type: object
                        threshold:
                          description: Threshold is the score from which a student
                            is listed.
                          type: number
                      required:
                      - name
                      type: object
                    type: array
                  list:
                    description: List is the counselling list.
                    properties:
                      coverageByRisk:
                        description: |-
                          CoverageByRisk is a second estimate of that share, which only stored runs without a
                          coverageRange have.
                        type: number
                      coverageRange:
                        description: CoverageRange is the lowest and the highest share
                          that it will hold in nine terms out of ten.
                        items:
                          type: number
                        maxItems: 2
                        minItems: 2
                        type: array
                        x-kubernetes-list-type: atomic
                      cutByCapacity:
                        description: CutByCapacity is true when a capacity left out
                          students whom coverage would list.
                        type: boolean
                      entries:
                        description: |-
                          Entries are its first rows, up to 1,000. They are present only in status.current, and only
                          with publish.statusIDs.
                        items:
                          description: Entry is one row of a list.
                          properties:
                            group:
                              description: Group is the student's value of cohort.groupBy.
                              type: string
                            id:
                              description: ID is the student's id columns, joined
                                by commas.
                              type: string
                            rank:
                              description: Rank is the student's place in the list,
                                or in the group's.
                              type: integer
                            score:
                              description: Score is the model's score.
                              type: number
                          required:
                          - rank
                          - score
                          type: object
                        type: array
                      expectedCoverage:
                        description: ExpectedCoverage is the share of coming dropouts
                          that the list is expected to hold.
                        type: number
                      roster:
                        description: Roster is how many students were scored.
                        type: integer
                      sha256:
                        description: SHA256 is that file's digest.
                        type: string
                      size:
                        description: Size is how many students are listed.
                        type: integer
                      uri:
                        description: URI is where list.csv is.
                        type: string
                    required:
                    - expectedCoverage
                    - roster
                    - sha256
                    - size
                    - uri
                    type: object
                  model:
                    description: Model is the selected learner and sampler.
                    type: string
                  report:
                    description: Report is the URI of its report.
                    type: string
                  retrospective:
                    description: Retrospective is true when the list is of a past
                      term, whose students' outcomes are all known.
                    type: boolean
                  run:
                    description: Run is the run's id.
                    type: string
                  targetCoverage:
                    description: TargetCoverage is the share of coming dropouts that
                      the threshold was set to reach.
                    type: number
                  term:
                    description: Term is the term for which it ran.
                    type: string
                  test:
                    description: Test is how the model did on rows that played no
                      part in choosing it.
                    properties:
                      f1:
                        description: F1 is the harmonic mean of precision and recall.
                        type: number
                      listSize:
                        description: ListSize is how many students were listed.
                        type: integer
                      precision:
                        description: Precision is the share of the listed students
                          who dropped out.
                        type: number
                      recall:
                        description: Recall is the share of the dropouts who were
                          listed.
                        type: number
                      rocAuc:
                        description: ROCAUC is the chance that a dropout scored higher
                          than a student who stayed. 0.5 is guessing.
                        type: number
                    required:
                    - f1
                    - listSize
                    - precision
                    - recall
                    - rocAuc
                    type: object
                  threshold:
                    description: Threshold is the score from which a student is listed.
                    type: number
                  trackRecord:
                    description: TrackRecord is how up to 10 earlier lists turned
                      out, newest first.
                    items:
                      description: Outturn compares an earlier list with what then
                        happened.
                      properties:
                        f1:
                          description: F1 is the harmonic mean of precision and recall.
                          type: number
                        listSize:
                          description: ListSize is how many students were listed.
                          type: integer
                        precision:
                          description: Precision is the share of the listed students
                            who dropped out.
                          type: number
                        recall:
                          description: Recall is the share of the dropouts who were
                            listed.
                          type: number
                        rocAuc:
                          description: ROCAUC is the chance that a dropout scored
                            higher than a student who stayed. 0.5 is guessing.
                          type: number
                        run:
                          description: Run is that list's run.
                          type: string
                        students:
                          description: Students counts those of its roster whose outcome
                            is now known.
                          type: integer
                        term:
                          description: Term is its term.
                          type: string
                      required:
                      - f1
                      - listSize
                      - precision
                      - recall
                      - rocAuc
                      - students
                      type: object
                    type: array
                required:
                - display
                - finishedAt
                - list
                - report
                - run
                type: object
              dueSince:
                description: |-
                  DueSince is when the resource began to lack the list that it should have. It is absent while
                  the list is up to date, before the first term, and while suspended or pinned within the term.
                format: date-time
                type: string
              failure:
                description: Failure is the latest failed attempt at the run that
                  is due.
                properties:
                  attempts:
                    description: Attempts counts the failures in a row.
                    format: int32
                    type: integer
                  jobUID:
                    description: JobUID identifies the Job that failed, so that it
                      is counted once.
                    type: string
                  message:
                    description: Message says what happened and what to do.
                    type: string
                  reason:
                    description: Reason is the kind of failure.
                    type: string
                  retryAt:
                    description: |-
                      RetryAt is when the next attempt starts. It is absent when there is none until the spec or the
                      snapshot changes.
                    format: date-time
                    type: string
                  run:
                    description: Run is the run's id.
                    type: string
                  settings:
                    description: |-
                      Settings is a digest of that Job's image, storage and pod settings. When they change,
                      the run is tried again at once.
                    type: string
                required:
                - attempts
                - jobUID
                - message
                - reason
                - run
                - settings
                type: object
              held:
                description: Held is the run that waits for approval, and its figures.
                properties:
                  causes:
                    description: Causes says why it is held, with up to 20 entries.
                    items:
                      description: Cause is one reason for which a run is held.
                      properties:
                        check:
                          description: Check is the name of a data check, or gate,
                            or approval.
                          type: string
                        message:
                          description: Message says what it found.
                          type: string
                      required:
                      - check
                      - message
                      type: object
                    type: array
                  difference:
                    description: Difference compares its list with the published one,
                      if there is one.
                    properties:
                      from:
                        description: From is the id of the published run.
                        type: string
                      listSize:
                        description: ListSize is the held list's length less the published
                          one's.
                        type: integer
                      roster:
                        description: Roster is the same difference in the number of
                          students scored.
                        type: integer
                      students:
                        description: Students compares who is listed. It is absent
                          unless both runs have the same cohort.id.
                        properties:
                          added:
                            description: Added counts those on the held list only.
                            type: integer
                          kept:
                            description: Kept counts the students on both lists.
                            type: integer
                          removed:
                            description: Removed counts those on the published list
                              only.
                            type: integer
                        required:
                        - added
                        - kept
                        - removed
                        type: object
                    required:
                    - from
                    - listSize
                    - roster
                    type: object
                  finishedAt:
                    description: FinishedAt is when it was written.
                    format: date-time
                    type: string
                  groups:
                    description: Groups holds the choice for each value of cohort.groupBy,
                      up to 50.
                    items:
                      description: Group is one group's choice.
                      properties:
                        model:
                          description: Model is the selected learner and sampler.
                          type: string
                        name:
                          description: Name is the group's value of cohort.groupBy.
                          type: string
                        pooled:
                          description: Pooled is true for a group that is too small
                            for a model of its own, and uses that of all groups.
                          type: boolean
                        targetCoverage:
                          description: TargetCoverage is the share of coming dropouts
                            that the threshold was set to reach.
                          type: number
                        test:
                          description: Test is how the model did on rows that played
                            no part in choosing it.
                          properties:
                            f1:
                              description: F1 is the harmonic mean of precision and
                                recall.
                              type: number
                            listSize:
                              description: ListSize is how many students were listed.
                              type: integer
                            precision:
                              description: Precision is the share of the listed students
                                who dropped out.
                              type: number
                            recall:
                              description: Recall is the share of the dropouts who
                                were listed.
                              type: number
                            rocAuc:
                              description: ROCAUC is the chance that a dropout scored
                                higher than a student who stayed. 0.5 is guessing.
                              type: number
                          required:
                          - f1
                          - listSize
                          - precision
                          - recall
                          - rocAuc
                          type: object
                        threshold:
                          description: Threshold is the score from which a student
                            is listed.
                          type: number
                      required:
                      - name
                      type: object
                    type: array
                  list:
                    description: List is its list, without the entries.
                    properties:
                      coverageByRisk:
                        description: |-
                          CoverageByRisk is a second estimate of that share, which only stored runs without a
                          coverageRange have.
                        type: number
                      coverageRange:
                        description: CoverageRange is the lowest and the highest share
                          that it will hold in nine terms out of ten.
                        items:
                          type: number
                        maxItems: 2
                        minItems: 2
                        type: array
                        x-kubernetes-list-type: atomic
                      cutByCapacity:
                        description: CutByCapacity is true when a capacity left out
                          students whom coverage would list.
                        type: boolean
                      entries:
                        description: |-
                          Entries are its first rows, up to 1,000. They are present only in status.current, and only
                          with publish.statusIDs.
                        items:
                          description: Entry is one row of a list.
                          properties:
                            group:
                              description: Group is the student's value of cohort.groupBy.
                              type: string
                            id:
                              description: ID is the student's id columns, joined
                                by commas.
                              type: string
                            rank:
                              description: Rank is the student's place in the list,
                                or in the group's.
                              type: integer
                            score:
                              description: Score is the model's score.
                              type: number
                          required:
                          - rank
                          - score
                          type: object
                        type: array
                      expectedCoverage:
                        description: ExpectedCoverage is the share of coming dropouts
                          that the list is expected to hold.
                        type: number
                      roster:
                        description: Roster is how many students were scored.
                        type: integer
                      sha256:
                        description: SHA256 is that file's digest.
                        type: string
                      size:
                        description: Size is how many students are listed.
                        type: integer
                      uri:
                        description: URI is where list.csv is.
                        type: string
                    required:
                    - expectedCoverage
                    - roster
                    - sha256
                    - size
                    - uri
                    type: object
                  listSize:
                    description: ListSize is the length of its list.
                    type: integer
                  model:
                    description: Model is the selected learner and sampler.
                    type: string
                  report:
                    description: Report is the URI of its report.
                    type: string
                  retrospective:
                    description: Retrospective is true when the list is of a past
                      term, whose students' outcomes are all known.
                    type: boolean
                  run:
                    description: Run is the id to add to publish.approved.
                    type: string
                  summary:
                    description: Summary is the run in the few words that kubectl
                      get prints.
                    type: string
                  targetCoverage:
                    description: TargetCoverage is the share of coming dropouts that
                      the threshold was set to reach.
                    type: number
                  term:
                    description: Term is the term for which it ran.
                    type: string
                  test:
                    description: Test is how the model did on rows that played no
                      part in choosing it.
                    properties:
                      f1:
                        description: F1 is the harmonic mean of precision and recall.
                        type: number
                      listSize:
                        description: ListSize is how many students were listed.
                        type: integer
                      precision:
                        description: Precision is the share of the listed students
                          who dropped out.
                        type: number
                      recall:
                        description: Recall is the share of the dropouts who were
                          listed.
                        type: number
                      rocAuc:
                        description: ROCAUC is the chance that a dropout scored higher
                          than a student who stayed. 0.5 is guessing.
                        type: number
                    required:
                    - f1
                    - listSize
                    - precision
                    - recall
                    - rocAuc
                    type: object
                  threshold:
                    description: Threshold is the score from which a student is listed.
                    type: number
                required:
                - listSize
                - report
                - run
                type: object
              history:
                description: History holds the latest 20 runs and skipped terms, newest
                  first.
                items:
                  description: Record is what became of one run, or of a term that
                    had none.
                  properties:
                    at:
                      description: At is when the run finished or failed, or when
                        the term without one began.
                      format: date-time
                      type: string
                    outcome:
                      description: Outcome is Published, Passed (but never published),
                        Held, Failed or Skipped.
                      type: string
                    publication:
                      description: Publication says when and why the run was last
                        published.
                      properties:
                        at:
                          description: At is when the run became the published list.
                          format: date-time
                          type: string
                        generation:
                          description: Generation is the resource's generation at
                            that time. The command line has none.
                          format: int64
                          type: integer
                        reason:
                          description: Reason is passed, approved, pinned, or imported
                            for a run from before there was a log.
                          type: string
                      required:
                      - at
                      - reason
                      type: object
                    run:
                      description: Run is the run's id.
                      type: string
                    term:
                      description: Term is the term's name.
                      type: string
                  required:
                  - at
                  - outcome
                  type: object
                type: array
              nextRefresh:
                description: NextRefresh is when schedule.refresh next asks for a
                  fresh list within the current term.
                format: date-time
                type: string
              nextTerm:
                description: NextTerm is the term after it. It is absent when the
                  named terms have run out.
                properties:
                  at:
                    description: At is when it begins.
                    format: date-time
                    type: string
                  name:
                    description: Name is the term's name.
                    type: string
                required:
                - at
                - name
                type: object
              notify:
                description: Notify holds the state of delivery for each webhook of
                  spec.notify.
                items:
                  description: |-
                    Outbox is what one webhook has been told, and has yet to be. It is kept in status so that it
                    survives a restart.
                  properties:
                    attempts:
                      description: Attempts counts the failed attempts in a row.
                      format: int32
                      type: integer
                    deliveredAt:
                      description: DeliveredAt is when the webhook last took an announcement.
                      format: date-time
                      type: string
                    dropped:
                      description: Dropped counts the announcements that were given
                        up to make room for newer ones.
                      format: int32
                      type: integer
                    error:
                      description: Error says why the last attempt failed, and what
                        to do.
                      type: string
                    latest:
                      additionalProperties:
                        type: string
                      description: Latest holds, for each event, the id of its newest
                        announcement, so that it is made once.
                      type: object
                    pending:
                      description: Pending holds up to 20 announcements that the webhook
                        has not taken, oldest first.
                      items:
                        description: Announcement is one piece of news. It names no
                          student.
                        properties:
                          at:
                            description: At is when the operator made it.
                            format: date-time
                            type: string
                          difference:
                            description: Difference compares a held list with the
                              published one.
                            properties:
                              from:
                                description: From is the id of the published run.
                                type: string
                              listSize:
                                description: ListSize is the held list's length less
                                  the published one's.
                                type: integer
                              roster:
                                description: Roster is the same difference in the
                                  number of students scored.
                                type: integer
                              students:
                                description: Students compares who is listed. It is
                                  absent unless both runs have the same cohort.id.
                                properties:
                                  added:
                                    description: Added counts those on the held list
                                      only.
                                    type: integer
                                  kept:
                                    description: Kept counts the students on both
                                      lists.
                                    type: integer
                                  removed:
                                    description: Removed counts those on the published
                                      list only.
                                    type: integer
                                required:
                                - added
                                - kept
                                - removed
                                type: object
                            required:
                            - from
                            - listSize
                            - roster
                            type: object
                          event:
                            description: Event is the kind of news.
                            enum:
                            - published
                            - needs-approval
                            - failed
                            - overdue
                            type: string
                          id:
                            description: ID is the same in every attempt to deliver
                              the announcement.
                            type: string
                          list:
                            description: List is the published or held list, without
                              its entries.
                            properties:
                              coverageByRisk:
                                description: |-
                                  CoverageByRisk is a second estimate of that share, which only stored runs without a
                                  coverageRange have.
                                type: number
                              coverageRange:
                                description: CoverageRange is the lowest and the highest
                                  share that it will hold in nine terms out of ten.
                                items:
                                  type: number
                                maxItems: 2
                                minItems: 2
                                type: array
                                x-kubernetes-list-type: atomic
                              cutByCapacity:
                                description: CutByCapacity is true when a capacity
                                  left out students whom coverage would list.
                                type: boolean
                              entries:
                                description: |-
                                  Entries are its first rows, up to 1,000. They are present only in status.current, and only
                                  with publish.statusIDs.
                                items:
                                  description: Entry is one row of a list.
                                  properties:
                                    group:
                                      description: Group is the student's value of
                                        cohort.groupBy.
                                      type: string
                                    id:
                                      description: ID is the student's id columns,
                                        joined by commas.
                                      type: string
                                    rank:
                                      description: Rank is the student's place in
                                        the list, or in the group's.
                                      type: integer
                                    score:
                                      description: Score is the model's score.
                                      type: number
                                  required:
                                  - rank
                                  - score
                                  type: object
                                type: array
                              expectedCoverage:
                                description: ExpectedCoverage is the share of coming
                                  dropouts that the list is expected to hold.
                                type: number
                              roster:
                                description: Roster is how many students were scored.
                                type: integer
                              sha256:
                                description: SHA256 is that file's digest.
                                type: string
                              size:
                                description: Size is how many students are listed.
                                type: integer
                              uri:
                                description: URI is where list.csv is.
                                type: string
                            required:
                            - expectedCoverage
                            - roster
                            - sha256
                            - size
                            - uri
                            type: object
                          message:
                            description: Message says why a run is held, or what stands
                              in the way of a list.
                            type: string
                          reason:
                            description: Reason is Published or Pinned for a published
                              list, and otherwise the Ready condition's.
                            type: string
                          report:
                            description: Report is the URI of the run's report.
                            type: string
                          retrospective:
                            description: Retrospective is true when the list is of
                              a past term, whose students' outcomes are all known.
                            type: boolean
                          run:
                            description: Run is the run that it is about.
                            type: string
                          term:
                            description: Term is the term that it is about.
                            type: string
                        required:
                        - at
                        - event
                        - id
                        - reason
                        type: object
                      type: array
                    retryAt:
                      description: RetryAt is when the next attempt is made.
                      format: date-time
                      type: string
                    secret:
                      description: Secret is the name of the webhook's Secret.
                      type: string
                  required:
                  - secret
                  type: object
                type: array
              observedGeneration:
                description: ObservedGeneration is the generation that this status
                  describes, or -1 before the first.
                format: int64
                type: integer
              observedRerun:
                description: ObservedRerun is the value of the rerun annotation that
                  this status describes.
                type: string
              term:
                description: Term is the schedule's current term.
                properties:
                  at:
                    description: At is when it begins.
                    format: date-time
                    type: string
                  name:
                    description: Name is the term's name.
                    type: string
                required:
                - at
                - name
                type: object
              unknownApprovals:
                description: UnknownApprovals holds the ids in publish.approved that
                  name no run, and so approve nothing.
                items:
                  description: RunID names a run, as status and the bucket's runs/
                    folder spell it.
                  maxLength: 128
                  pattern: ^[A-Za-z0-9][A-Za-z0-9._-]*$
                  type: string
                type: array
            type: object
        required:
        - spec
        type: object
        x-kubernetes-validations:
        - fieldPath: .spec.schedule.cron
          message: must be five fields (minute, hour, day, month and weekday), such
            as '0 6 2 3,9 *'
          rule: '!has(self.spec.schedule) || !has(self.spec.schedule.cron) || self.spec.schedule.cron.matches(r''^\s*(@(yearly|annually|monthly|weekly|daily|midnight|hourly)|(?i:(\b0*([1-5]?[0-9])\b|/\+?[0-9]+|[-+,*?])+\s+(\b0*(1?[0-9]|2[0-3])\b|/\+?[0-9]+|[-+,*?])+\s+(\b0*([1-9]|[12][0-9]|3[01])\b|/\+?[0-9]+|[-+,*?])+\s+(\b0*([1-9]|1[0-2]|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\b|/\+?[0-9]+|[-+,*?])+\s+(\b0*([0-7]|sun|mon|tue|wed|thu|fri|sat)\b|/\+?[0-9]+|[-+,*?])+))\s*$'')
            || has(self.status) && has(self.status.conditions) && self.status.conditions.exists(c,
            c.reason == ''InvalidSpec'')'
        - fieldPath: .spec.schedule.timeZone
          message: schedule.timeZone must be an IANA name, such as Asia/Seoul
          rule: '!has(self.spec.schedule) || !has(self.spec.schedule.timeZone) ||
            timestamp(0).getHours(self.spec.schedule.timeZone) >= 0 || has(self.status)
            && has(self.status.conditions) && self.status.conditions.exists(c, c.reason
            == ''InvalidSpec'')'
        - fieldPath: .spec.schedule.terms
          message: each at in schedule.terms must be a date that exists, such as 2027-03-02T06:00
          rule: '!has(self.spec.schedule) || !has(self.spec.schedule.terms) || self.spec.schedule.terms.all(t,
            timestamp(t.at + ''0000-00-00T00:00:00Z''.substring(size(t.at))).getHours()
            >= 0) || has(self.status) && has(self.status.conditions) && self.status.conditions.exists(c,
            c.reason == ''InvalidSpec'')'
        - fieldPath: .spec.schedule.terms
          message: 'two terms begin at the same time: change or remove one'
          rule: '!has(self.spec.schedule) || !has(self.spec.schedule.terms) || self.spec.schedule.terms.all(a,
            self.spec.schedule.terms.exists_one(b, a.at == b.at)) || has(self.status)
            && has(self.status.conditions) && self.status.conditions.exists(c, c.reason
            == ''InvalidSpec'')'
        - fieldPath: .spec.cohort.term
          message: cohort.history needs cohort.term, the column that holds each record's
            term
          rule: '!has(self.spec.cohort.history) || has(self.spec.cohort.term) || has(self.status)
            && has(self.status.conditions) && self.status.conditions.exists(c, c.reason
            == ''InvalidSpec'')'
        - fieldPath: .spec.cohort.id
          message: cohort.term needs cohort.id, to follow a student across terms
          rule: '!has(self.spec.cohort.term) || size(self.spec.cohort.term) == 0 ||
            has(self.spec.cohort.id) || has(self.status) && has(self.status.conditions)
            && self.status.conditions.exists(c, c.reason == ''InvalidSpec'')'
        - fieldPath: .spec.cohort.outcome
          message: cohort.outcome.column must name the column that says who dropped
            out
          rule: has(self.spec.cohort.outcome.column) || has(self.spec.cohort.history)
            || has(self.status) && has(self.status.conditions) && self.status.conditions.exists(c,
            c.reason == 'InvalidSpec')
        - fieldPath: .spec.cohort.outcome.dropout
          message: must list the statuses that mean the student left
          rule: '!has(self.spec.cohort.outcome.column) || size(self.spec.cohort.outcome.column)
            == 0 || has(self.spec.cohort.outcome.dropout) || has(self.spec.cohort.history)
            || has(self.status) && has(self.status.conditions) && self.status.conditions.exists(c,
            c.reason == ''InvalidSpec'')'
        - fieldPath: .spec.selection.confidence
          message: must be from 50% to below 100%, such as 90%
          rule: '!has(self.spec.selection) || !has(self.spec.selection.confidence)
            || self.spec.selection.confidence.matches(''^[5-9][0-9]'') || has(self.status)
            && has(self.status.conditions) && self.status.conditions.exists(c, c.reason
            == ''InvalidSpec'')'
        - fieldPath: .spec.selection.capacity
          message: must be a count above 0, such as 600, or a share of the roster,
            such as 10%
          rule: '!has(self.spec.selection) || !has(self.spec.selection.capacity) ||
            (type(self.spec.selection.capacity) == int ? self.spec.selection.capacity
            > 0 : self.spec.selection.capacity.matches(r''^$|^\+?0*[1-9][0-9]*$|%$''))
            || has(self.status) && has(self.status.conditions) && self.status.conditions.exists(c,
            c.reason == ''InvalidSpec'')'
        - fieldPath: .spec.selection.grids
          message: 'each key must be a learner: choose from tree, svm, mlp, forest,
            gbdt-depthwise, gbdt-symmetric, gbdt-leafwise, lasso, naive-bayes'
          rule: '!has(self.spec.selection) || !has(self.spec.selection.grids) || size([''tree'',
            ''svm'', ''mlp'', ''forest'', ''gbdt-depthwise'', ''gbdt-symmetric'',
            ''gbdt-leafwise'', ''lasso'', ''naive-bayes''].filter(name, name in self.spec.selection.grids))
            == size(self.spec.selection.grids) || has(self.status) && has(self.status.conditions)
            && self.status.conditions.exists(c, c.reason == ''InvalidSpec'')'
    served: true
    storage: true
    subresources:
      status: {}
