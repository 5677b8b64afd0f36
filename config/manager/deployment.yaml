apiVersion: apps/v1
kind: Deployment
metadata:
  name: dropout-operator
  namespace: dropout-system
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: dropout-operator}
  template:
    metadata:
      labels: {app.kubernetes.io/name: dropout-operator}
      annotations: {dropout-operator.io/image: dropout-operator}
    spec:
      serviceAccountName: dropout-operator
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: operator
          image: dropout-operator
          args: [operator, --leader-elect, --image=$(JOB_IMAGE)]
          env:
            - name: JOB_IMAGE
              valueFrom:
                fieldRef:
                  fieldPath: metadata.annotations['dropout-operator.io/image']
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
            requests: {cpu: 50m, memory: 64Mi}
            limits: {memory: 256Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
