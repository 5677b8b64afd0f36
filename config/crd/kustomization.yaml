resources: [dropout-operator.io_dropoutselections.yaml]
