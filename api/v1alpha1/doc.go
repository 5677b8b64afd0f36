// Package v1alpha1 defines the DropoutSelection resource. The comments on its types are the field
// reference: they become the CRD's descriptions and docs/resource.md.
//
// Whatever the schema admits must decode, or the resource would never get a status. So every int32
// has bounds, and every quantity a rule stricter than the generated pattern, which admits 1e1.5.
//
// +kubebuilder:object:generate=true
// +groupName=dropout-operator.io
package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Kind is the resource's kind.
const Kind = "DropoutSelection"

// GroupVersion is the resource's apiVersion.
var GroupVersion = schema.GroupVersion{Group: "dropout-operator.io", Version: "v1alpha1"}

// AddToScheme registers the types.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion, &DropoutSelection{}, &DropoutSelectionList{})
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}
