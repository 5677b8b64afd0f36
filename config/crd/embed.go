// Package crd holds the generated CustomResourceDefinition, so that the command line validates
// manifests against the very schema that the API server does.
package crd

import _ "embed"

// YAML is the definition of DropoutSelection.
//
//go:embed dropout-operator.io_dropoutselections.yaml
var YAML []byte
