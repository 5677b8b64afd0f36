resources: [deployment.yaml]
configurations: [image.yaml]
