# For `promtool test rules`. A value is one scrape: `1x11` is twelve ones, `_x12` twelve gaps, and
# `stale` is what Prometheus records when a series ends or a scrape fails.
rule_files: [rules.yaml]
evaluation_interval: 5m
tests:
  - name: a list is overdue 24 hours after its term began, until it is published
    interval: 5m
    input_series:
      - series: dropout_selection_condition{namespace="registrar", name="law", type="UpToDate", status="True", reason="Published"}
        values: 1x11 stale _x311 1x11
      - series: dropout_selection_condition{namespace="registrar", name="law", type="UpToDate", status="False", reason="WaitingForSnapshot"}
        values: _x12 1x311 stale
    alert_rule_test:
      - {eval_time: 24h50m, alertname: DropoutListOverdue, exp_alerts: []}
      - eval_time: 25h
        alertname: DropoutListOverdue
        exp_alerts:
          - exp_labels: {namespace: registrar, name: law, severity: warning}
            exp_annotations: {summary: registrar/law has no list for the current term and spec. Its Ready condition says why.}
      - {eval_time: 27h, alertname: DropoutListOverdue, exp_alerts: []}

  - name: neither a failed scrape, an outage nor a new reason restarts the wait, and a failed scrape ends no alert
    interval: 5m
    input_series:
      - series: dropout_selection_condition{namespace="registrar", name="law", type="UpToDate", status="False", reason="WaitingForSnapshot"}
        values: 1x59 stale 1x58 stale _x35
      - series: dropout_selection_condition{namespace="registrar", name="law", type="UpToDate", status="False", reason="Held"}
        values: _x156 1x143 stale 1x11
    alert_rule_test:
      - {eval_time: 23h55m, alertname: DropoutListOverdue, exp_alerts: []}
      - eval_time: 24h
        alertname: DropoutListOverdue
        exp_alerts:
          - exp_labels: {namespace: registrar, name: law, severity: warning}
            exp_annotations: {summary: registrar/law has no list for the current term and spec. Its Ready condition says why.}
      - eval_time: 25h
        alertname: DropoutListOverdue
        exp_alerts:
          - exp_labels: {namespace: registrar, name: law, severity: warning}
            exp_annotations: {summary: registrar/law has no list for the current term and spec. Its Ready condition says why.}

  - name: months of waiting for the first term do not count
    interval: 5m
    input_series:
      - series: dropout_selection_condition{namespace="registrar", name="law", type="UpToDate", status="False", reason="WaitingForTerm"}
        values: 1x575 stale
      - series: dropout_selection_condition{namespace="registrar", name="law", type="UpToDate", status="False", reason="WaitingForSnapshot"}
        values: _x576 1x300
    alert_rule_test:
      - {eval_time: 47h, alertname: DropoutListOverdue, exp_alerts: []}
      - {eval_time: 49h, alertname: DropoutListOverdue, exp_alerts: []}
      - eval_time: 72h
        alertname: DropoutListOverdue
        exp_alerts:
          - exp_labels: {namespace: registrar, name: law, severity: warning}
            exp_annotations: {summary: registrar/law has no list for the current term and spec. Its Ready condition says why.}

  - name: a suspended, pinned or deleted resource is not overdue
    interval: 5m
    input_series:
      - series: dropout_selection_condition{namespace="registrar", name="law", type="UpToDate", status="False", reason="Suspended"}
        values: 1x320
      - series: dropout_selection_condition{namespace="registrar", name="arts", type="UpToDate", status="False", reason="PinOutdated"}
        values: 1x320
      - series: dropout_selection_condition{namespace="registrar", name="medicine", type="UpToDate", status="False", reason="Held"}
        values: 1x300 stale
    alert_rule_test:
      - {eval_time: 26h, alertname: DropoutListOverdue, exp_alerts: []}

  - name: a stall alerts after five minutes, through a failed scrape, until it is resolved
    interval: 5m
    input_series:
      - series: dropout_selection_condition{namespace="registrar", name="law", type="Stalled", status="True", reason="BadInput"}
        values: 1 1 stale 1 stale
      - series: dropout_selection_condition{namespace="registrar", name="law", type="Ready", status="True", reason="Published"}
        values: _x4 1
    alert_rule_test:
      - {eval_time: 0m, alertname: DropoutRunFailed, exp_alerts: []}
      - eval_time: 10m
        alertname: DropoutRunFailed
        exp_alerts:
          - exp_labels: {namespace: registrar, name: law, severity: warning}
            exp_annotations: {summary: registrar/law is stalled. Its Ready condition names the cure.}
      - {eval_time: 20m, alertname: DropoutRunFailed, exp_alerts: []}

  - name: a held run alerts, through a failed scrape, until it is resolved
    interval: 5m
    input_series:
      - series: dropout_selection_condition{namespace="registrar", name="law", type="Ready", status="True", reason="Held"}
        values: 1 1 stale 1 stale
      - series: dropout_selection_condition{namespace="registrar", name="law", type="Ready", status="True", reason="Published"}
        values: _x4 1
    alert_rule_test:
      - {eval_time: 0m, alertname: DropoutRunHeld, exp_alerts: []}
      - eval_time: 10m
        alertname: DropoutRunHeld
        exp_alerts:
          - exp_labels: {namespace: registrar, name: law, severity: warning}
            exp_annotations: {summary: registrar/law has a run that waits for approval.}
      - {eval_time: 20m, alertname: DropoutRunHeld, exp_alerts: []}

  - name: an outdated pin alerts, through a failed scrape, until it is resolved
    interval: 5m
    input_series:
      - series: dropout_selection_condition{namespace="registrar", name="law", type="UpToDate", status="False", reason="PinOutdated"}
        values: 1 1 stale 1 stale
      - series: dropout_selection_condition{namespace="registrar", name="law", type="UpToDate", status="True", reason="Published"}
        values: _x4 1
    alert_rule_test:
      - {eval_time: 0m, alertname: DropoutPinOutdated, exp_alerts: []}
      - eval_time: 10m
        alertname: DropoutPinOutdated
        exp_alerts:
          - exp_labels: {namespace: registrar, name: law, severity: warning}
            exp_annotations: {summary: registrar/law is pinned to a run of an earlier term.}
      - {eval_time: 20m, alertname: DropoutPinOutdated, exp_alerts: []}

  - name: the last named term alerts after an hour
    interval: 5m
    input_series:
      - series: dropout_selection_terms_run_out{namespace="registrar", name="law"}
        values: 1x5 stale 1x11
    alert_rule_test:
      - {eval_time: 55m, alertname: DropoutTermsRunOut, exp_alerts: []}
      - eval_time: 1h
        alertname: DropoutTermsRunOut
        exp_alerts:
          - exp_labels: {namespace: registrar, name: law, severity: info}
            exp_annotations: {summary: registrar/law names no term after the current one.}

  - name: an operator that only stands by is absent
    interval: 5m
    input_series:
      - series: leader_election_master_status{namespace="dropout-system", name="dropout-operator"}
        values: 1x5 0x11
    alert_rule_test:
      - {eval_time: 40m, alertname: DropoutOperatorAbsent, exp_alerts: []}
      - eval_time: 45m
        alertname: DropoutOperatorAbsent
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "No replica of the operator leads, so no run starts and no other alert can fire."}
