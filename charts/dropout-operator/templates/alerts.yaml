{{- /* The resources that have one of these series within a range. */}}
{{- define "dropout.seen" -}}
max by (namespace, name) (max_over_time(dropout_selection_{{ . }}))
{{- end -}}

{{- /* The resources that have one of these series, or had it just before their scrapes began to fail. */}}
{{- define "dropout.lastSeen" -}}
(max by (namespace, name) (dropout_selection_{{ . }}) or ({{ include "dropout.seen" (print . "[15m]") }} unless on (namespace, name) dropout_selection_condition))
{{- end -}}

{{- if .Values.monitoring.alerts }}
{{- $resource := "{{ $labels.namespace }}/{{ $labels.name }}" }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "dropout.metadata" . | nindent 2 }}
    {{- with .Values.monitoring.labels }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  groups:
    - name: dropout-operator
      rules:
        # It reads the past instead of counting with `for`, so that no gap in the scrapes restarts the wait.
        - alert: DropoutListOverdue
          {{- $wait := .Values.monitoring.overdueAfter }}
          {{- $excuses := "WaitingForTerm|Suspended|Pinned|PinOutdated" }}
          {{- $late := printf `condition{type="UpToDate", status="False", reason!~"%s"}` $excuses }}
          expr: |
            {{ include "dropout.lastSeen" $late }}
            and {{ include "dropout.seen" (printf `%s[%s] offset %s` $late $wait $wait) }}
            unless {{ include "dropout.seen" (printf `condition{type="UpToDate", status="True"}[%s]` $wait) }}
            unless {{ include "dropout.seen" (printf `condition{type="UpToDate", reason=~"%s"}[%s]` $excuses $wait) }}
          labels: {severity: warning}
          annotations:
            summary: "{{ $resource }} has no list for the current term and spec. Its Ready condition says why."
        - alert: DropoutRunFailed
          expr: {{ include "dropout.lastSeen" `condition{type="Stalled", status="True"}` }}
          for: 5m
          labels: {severity: warning}
          annotations:
            summary: "{{ $resource }} is stalled. Its Ready condition names the cure."
        - alert: DropoutRunHeld
          expr: {{ include "dropout.lastSeen" `condition{type="Ready", reason="Held"}` }}
          for: 5m
          labels: {severity: warning}
          annotations:
            summary: "{{ $resource }} has a run that waits for approval."
        - alert: DropoutPinOutdated
          expr: {{ include "dropout.lastSeen" `condition{type="UpToDate", reason="PinOutdated"}` }}
          for: 5m
          labels: {severity: warning}
          annotations:
            summary: "{{ $resource }} is pinned to a run of an earlier term."
        - alert: DropoutTermsRunOut
          expr: {{ include "dropout.lastSeen" `terms_run_out` }}
          for: 1h
          labels: {severity: info}
          annotations:
            summary: "{{ $resource }} names no term after the current one."
        - alert: DropoutOperatorAbsent
          expr: absent(leader_election_master_status{name="{{ include "dropout.name" . }}", namespace="{{ .Release.Namespace }}"} == 1)
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: No replica of the operator leads, so no run starts and no other alert can fire.
{{- end }}
