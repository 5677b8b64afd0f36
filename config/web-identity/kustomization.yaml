# Lets the operator request tokens. Turn web identity on by also adding --sts-endpoint to its arguments.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [binding.yaml]
