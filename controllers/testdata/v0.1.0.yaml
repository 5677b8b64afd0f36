# A resource as version 0.1.0 stored it, with invented students. Every later version must open it: never edit it.
apiVersion: dropout-operator.io/v1alpha1
kind: DropoutSelection
metadata:
  annotations:
    dropout-operator.io/rerun: "1"
  creationTimestamp: "2027-01-02T14:25:03Z"
  generation: 1
  name: students
spec:
  cohort:
    history:
      students: students.csv
    id:
    - student_id
    outcome:
      degreeTerm: degree_term
    path: '{term}/terms.csv.gz'
    protected:
    - gender
    term: term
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
      minRecall: 10%
    keepRuns: 8
    prefix: history
    statusIDs: true
  schedule:
    terms:
    - at: 2024-01-10T06:00
      name: 2023-2
    - at: "2024-07-10"
      name: 2024-1
    - at: "2025-01-10"
      name: 2024-2
    - at: "2099-07-10"
      name: 2025-1
    timeZone: Asia/Seoul
  selection:
    capacity: 600
    coverage: 70%
    learners:
    - lasso
    samplers:
    - none
    seed: 3
  snapshot:
    marker: students.csv
  storage:
    bucket: registrar
    endpoint: http://127.0.0.1:9000
    region: us-east-1
    secretRef:
      name: s3
status:
  conditions:
  - lastTransitionTime: "2027-01-02T14:25:03Z"
    message: 'run 2024-2-fc8f0249ad-7644b4619d is held until it is added to publish.approved
      or its snapshot is corrected: the list has 58 students, above the gate of 5;
      the published list is from an earlier term, 2024-1'
    observedGeneration: 1
    reason: Held
    status: "True"
    type: Ready
  - lastTransitionTime: "2027-01-02T14:25:03Z"
    message: the published list is from an earlier term, 2024-1
    observedGeneration: 1
    reason: Held
    status: "False"
    type: UpToDate
  current:
    display:
      coverage: 70%
      model: lasso+none
      threshold: "0.0219"
    finishedAt: "2027-01-02T14:25:02Z"
    list:
      coverageByRisk: 0.67555353988109
      entries:
      - id: U0000030
        rank: 1
        score: 0.41782630222372014
      - id: U0000489
        rank: 2
        score: 0.34652193423274585
      - id: U0000179
        rank: 3
        score: 0.2764574467526777
      - id: U0000031
        rank: 4
        score: 0.2662398291280217
      - id: U0000095
        rank: 5
        score: 0.24149589004872532
      - id: U0000052
        rank: 6
        score: 0.24023966129298904
      - id: U0000365
        rank: 7
        score: 0.22336426397381837
      - id: U0000187
        rank: 8
        score: 0.22148435364556376
      - id: U0000352
        rank: 9
        score: 0.1833766712831975
      - id: U0000457
        rank: 10
        score: 0.17791981673454926
      - id: U0000509
        rank: 11
        score: 0.17404335670090929
      - id: U0000525
        rank: 12
        score: 0.16705758512019703
      - id: U0000539
        rank: 13
        score: 0.14624583184475823
      - id: U0000594
        rank: 14
        score: 0.1426210342158719
      - id: U0000212
        rank: 15
        score: 0.13424746590609093
      - id: U0000246
        rank: 16
        score: 0.12811012737258387
      - id: U0000561
        rank: 17
        score: 0.12409263864325505
      - id: U0000645
        rank: 18
        score: 0.1203565240589521
      - id: U0000460
        rank: 19
        score: 0.10815253504743662
      - id: U0000592
        rank: 20
        score: 0.10727231605795057
      - id: U0000602
        rank: 21
        score: 0.10118080926562552
      - id: U0000504
        rank: 22
        score: 0.09225063477821689
      - id: U0000035
        rank: 23
        score: 0.08948041211268096
      - id: U0000628
        rank: 24
        score: 0.08727096561182397
      - id: U0000485
        rank: 25
        score: 0.08572251966903036
      - id: U0000471
        rank: 26
        score: 0.081868054330194
      - id: U0000175
        rank: 27
        score: 0.08080711081538278
      - id: U0000678
        rank: 28
        score: 0.07580485900331561
      - id: U0000108
        rank: 29
        score: 0.07528213081708401
      - id: U0000110
        rank: 30
        score: 0.07141472869231363
      - id: U0000582
        rank: 31
        score: 0.06951374338521693
      - id: U0000516
        rank: 32
        score: 0.06916988210652729
      - id: U0000282
        rank: 33
        score: 0.06509406798501288
      - id: U0000603
        rank: 34
        score: 0.061340808012956896
      - id: U0000684
        rank: 35
        score: 0.06004009744253963
      - id: U0000552
        rank: 36
        score: 0.05806938291797312
      - id: U0000578
        rank: 37
        score: 0.056249129127533035
      - id: U0000088
        rank: 38
        score: 0.05547226260362355
      - id: U0000625
        rank: 39
        score: 0.054940539802026934
      - id: U0000358
        rank: 40
        score: 0.05329800887388736
      - id: U0000151
        rank: 41
        score: 0.053231221895047656
      - id: U0000548
        rank: 42
        score: 0.05241420446388183
      - id: U0000148
        rank: 43
        score: 0.05154316133705731
      - id: U0000119
        rank: 44
        score: 0.05113874467452198
      - id: U0000664
        rank: 45
        score: 0.050641147051420095
      - id: U0000641
        rank: 46
        score: 0.04891328471131182
      - id: U0000560
        rank: 47
        score: 0.04834817183755984
      - id: U0000104
        rank: 48
        score: 0.04807696652147894
      - id: U0000010
        rank: 49
        score: 0.04759149438052282
      - id: U0000301
        rank: 50
        score: 0.04486269098244771
      - id: U0000174
        rank: 51
        score: 0.04453028842128513
      - id: U0000340
        rank: 52
        score: 0.04445373570346963
      - id: U0000468
        rank: 53
        score: 0.04359613363466702
      - id: U0000648
        rank: 54
        score: 0.042773427889776894
      - id: U0000049
        rank: 55
        score: 0.042414440773672395
      - id: U0000178
        rank: 56
        score: 0.04156467116992348
      - id: U0000575
        rank: 57
        score: 0.04117186241969952
      - id: U0000188
        rank: 58
        score: 0.04074412742680756
      - id: U0000161
        rank: 59
        score: 0.0404212148254207
      - id: U0000250
        rank: 60
        score: 0.04005849787713112
      - id: U0000424
        rank: 61
        score: 0.03952112994891258
      - id: U0000230
        rank: 62
        score: 0.039146827993255
      - id: U0000134
        rank: 63
        score: 0.03650943571349289
      - id: U0000413
        rank: 64
        score: 0.03624670436920737
      - id: U0000276
        rank: 65
        score: 0.03608211701097234
      - id: U0000345
        rank: 66
        score: 0.035799445932588915
      - id: U0000235
        rank: 67
        score: 0.034354173307296516
      - id: U0000362
        rank: 68
        score: 0.033731968711004506
      - id: U0000496
        rank: 69
        score: 0.03319050938358919
      - id: U0000679
        rank: 70
        score: 0.03183661292270877
      - id: U0000620
        rank: 71
        score: 0.03182887591563819
      - id: U0000146
        rank: 72
        score: 0.03171981653642158
      - id: U0000510
        rank: 73
        score: 0.030796029561187148
      - id: U0000472
        rank: 74
        score: 0.030467509760818866
      - id: U0000019
        rank: 75
        score: 0.029694540004142313
      - id: U0000674
        rank: 76
        score: 0.02886996602236203
      - id: U0000487
        rank: 77
        score: 0.028793885485379207
      - id: U0000315
        rank: 78
        score: 0.028648656648745264
      - id: U0000007
        rank: 79
        score: 0.02830283063991031
      - id: U0000222
        rank: 80
        score: 0.02825546261201478
      - id: U0000084
        rank: 81
        score: 0.028103264020289096
      - id: U0000006
        rank: 82
        score: 0.027959609861024373
      - id: U0000331
        rank: 83
        score: 0.027695832166132354
      - id: U0000373
        rank: 84
        score: 0.026861559843478863
      - id: U0000361
        rank: 85
        score: 0.02681083312275425
      - id: U0000593
        rank: 86
        score: 0.026810117404876294
      - id: U0000401
        rank: 87
        score: 0.02656008318579223
      - id: U0000430
        rank: 88
        score: 0.025313689699278795
      - id: U0000418
        rank: 89
        score: 0.023415057869716156
      - id: U0000324
        rank: 90
        score: 0.02325530477187953
      - id: U0000405
        rank: 91
        score: 0.022808091050771268
      - id: U0000273
        rank: 92
        score: 0.02272425155797376
      expectedCoverage: 0.7051282051282052
      roster: 167
      sha256: 581680c06ed8f26201c87cefe91accd861a4797e044d59f7ddf263229a8c7a51
      size: 92
      uri: s3://registrar/history/runs/2024-1-fc8f0249ad-bf0b5a1abc/list.csv
    model: lasso+none
    report: s3://registrar/history/runs/2024-1-fc8f0249ad-bf0b5a1abc/report.html
    run: 2024-1-fc8f0249ad-bf0b5a1abc
    targetCoverage: 0.7
    term: 2024-1
    test:
      f1: 0.1329639889196676
      listSize: 325
      precision: 0.07384615384615385
      recall: 0.6666666666666666
      rocAuc: 0.6243286337697214
    threshold: 0.02193311695286534
  held:
    listSize: 58
    report: s3://registrar/history/runs/2024-2-fc8f0249ad-7644b4619d/report.html
    run: 2024-2-fc8f0249ad-7644b4619d
  history:
  - at: "2027-01-02T14:25:03Z"
    outcome: Held
    run: 2024-2-fc8f0249ad-7644b4619d
    term: 2024-2
  - at: "2027-01-02T14:25:02Z"
    outcome: Published
    run: 2024-1-fc8f0249ad-bf0b5a1abc
    term: 2024-1
  - at: "2027-01-02T14:25:02Z"
    outcome: Published
    run: 2023-2-fc8f0249ad-775678f7c2
    term: 2023-2
  nextTerm:
    at: "2099-07-09T15:00:00Z"
    name: 2025-1
  observedGeneration: 1
  observedRerun: "1"
  term:
    at: "2025-01-09T15:00:00Z"
    name: 2024-2
