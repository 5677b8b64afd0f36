// Package config holds the kustomize bases, and generates all that follows from the API's types and
// the controller's RBAC markers.
package config

//go:generate controller-gen object crd:allowDangerousTypes=true rbac:roleName=dropout-operator paths=../api/... paths=../engine/spec paths=../controllers output:crd:dir=crd output:rbac:dir=rbac
//go:generate cp crd/dropout-operator.io_dropoutselections.yaml ../charts/dropout-operator/files/crd.yaml
//go:generate cp rbac/role.yaml ../charts/dropout-operator/files/roles.yaml
//go:generate go run ../internal/resource/reference ../docs/resource.md
