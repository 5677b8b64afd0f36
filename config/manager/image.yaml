# Makes an overlay's `images` replace the Jobs' image too.
images:
  - kind: Deployment
    path: spec/template/metadata/annotations/dropout-operator.io\/image
