apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "dropout.metadata" . | nindent 2 }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels:
      {{- include "dropout.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- merge (include "dropout.labels" . | fromYaml) .Values.podLabels | toYaml | nindent 8 }}
      {{- with .Values.podAnnotations }}
      annotations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: {{ include "dropout.name" . }}
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      {{- range $field, $value := pick .Values "nodeSelector" "tolerations" "affinity" "priorityClassName" | merge (dict "imagePullSecrets" .Values.image.pullSecrets) }}
      {{- if $value }}
      {{ $field }}: {{ toJson $value }}
      {{- end }}
      {{- end }}
      containers:
        - name: operator
          image: {{ include "dropout.image" . | quote }}
          args:
            - operator
            - --leader-elect
            - --lease-name={{ include "dropout.name" . }}
            - --image={{ include "dropout.image" . }}
            - --max-runs={{ int .Values.maxRuns }}
            - --poll-interval={{ .Values.pollInterval }}
            {{- range .Values.namespaces }}
            - --namespaces={{ . }}
            {{- end }}
            {{- range .Values.storage.allowedEndpoints }}
            - {{ print "--allowed-endpoints=" . | quote }}
            {{- end }}
            {{- if .Values.storage.allowLinkLocal }}
            - --allow-link-local
            {{- end }}
            {{- with .Values.webIdentity.stsEndpoint }}
            - {{ print "--sts-endpoint=" . | quote }}
            - {{ print "--sts-audience=" $.Values.webIdentity.audience | quote }}
            {{- end }}
            {{- with .Values.jobDefaults }}
            - {{ print "--job-defaults=" (toJson .) | quote }}
            {{- end }}
          {{- with .Values.env }}
          env:
            {{- toYaml . | nindent 12 }}
          {{- end }}
          ports:
            - {name: metrics, containerPort: 8080}
            - {name: probes, containerPort: 8081}
          livenessProbe:
            httpGet: {path: /healthz, port: probes}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: probes}
            periodSeconds: 2
          resources:
            {{- toYaml .Values.resources | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
