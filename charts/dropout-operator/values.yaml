# The image of the operator and of its Jobs. Build it from the Dockerfile and push it to your registry.
image:
  repository: ""
  # The default is the chart's appVersion.
  tag: ""
  # For the operator's pod. A Job's come from its resource, because they must be in its namespace.
  pullSecrets: []

# The namespaces to serve, with a Role in each. None means the whole cluster, with a ClusterRole.
namespaces: []

# Set install to false for a second release in one cluster. The CRD is kept on uninstall.
crd:
  install: true

# How many resources may have a Job at work at once.
maxRuns: 4

# The time between looks for a snapshot or a corrected Secret. With nothing to wait for, it is ten times this.
pollInterval: 1m

storage:
  # The only endpoints that resources may name, such as s3.example.edu, "*.example.edu" or
  # http://minio.minio.svc:9000. None means any.
  allowedEndpoints: []
  # Admits link-local addresses, where clouds serve a node's own credentials.
  allowLinkLocal: false

webIdentity:
  # Turns web identity on, such as https://sts.eu-west-1.amazonaws.com.
  stsEndpoint: ""
  audience: sts.amazonaws.com

# Both need the Prometheus Operator's CRDs.
monitoring:
  serviceMonitor: false
  alerts: false
  # How long a term may go without its list before an alert.
  overdueAfter: 24h
  # The labels by which Prometheus selects both objects.
  labels: {}

# The operator's own pod. One replica leads, and any others stand by.
replicas: 1
resources:
  requests: {cpu: 50m, memory: 64Mi}
  limits: {memory: 256Mi}
podLabels: {}
podAnnotations: {}
nodeSelector: {}
tolerations: []
affinity: {}
priorityClassName: ""
