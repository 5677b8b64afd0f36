package v1alpha1

import (
	"path"
	"strings"

	"github.com/dropout-operator/dropout-operator/engine/spec"
)

// RunID names a run, as status and the bucket's runs/ folder spell it.
// +kubebuilder:validation:Pattern=`^[A-Za-z0-9][A-Za-z0-9._-]*$`
// +kubebuilder:validation:MaxLength=128
type RunID string

// Publish says where results go and which run is published.
//
// +kubebuilder:validation:XValidation:rule="!has(self.formerOwner) || has(self.prefix)",message="formerOwner needs prefix, set to the one that the former owner used"
type Publish struct {
	// Prefix is the folder in the bucket for latest.json and the runs. The default is
	// <namespace>/<name>. It belongs to one resource.
	// +kubebuilder:validation:MaxLength=512
	// +kubebuilder:validation:XValidation:rule="!self.startsWith('/') && !self.contains('//') && !self.matches('(^|/)[.][.]?(/|$)')",message="must be a plain relative path, such as results/undergraduates"
	// +kubebuilder:validation:XValidation:rule="!self.contains('{term}')",message="must not hold {term}: all terms share one prefix"
	// +optional
	Prefix string `json:"prefix,omitempty"`

	// FormerOwner names the resource from which this one takes the prefix over, with all its runs, as
	// after a rename: <name> in this namespace, or <namespace>/<name>. It can be removed afterwards.
	// +kubebuilder:validation:Pattern=`^([a-z0-9-]+/)?[a-z0-9.-]+$`
	// +kubebuilder:validation:MaxLength=317
	// +optional
	FormerOwner string `json:"formerOwner,omitempty"`

	// StatusIDs shows the listed students' ids in status, to everyone who can read the resource.
	// +optional
	StatusIDs bool `json:"statusIDs,omitempty"`

	// Gates are limits that a run must meet. One that misses any is held: it is not published until
	// it is approved.
	// +optional
	Gates Gates `json:"gates,omitzero"`

	// RequireApproval holds every run until it is approved.
	// +optional
	RequireApproval bool `json:"requireApproval,omitempty"`

	// Approved names held runs that may be published.
	// +kubebuilder:validation:MaxItems=200
	// +optional
	Approved []RunID `json:"approved,omitempty"`

	// Pin publishes this run and no other, for as long as it is set. Use it to roll back.
	// +optional
	Pin RunID `json:"pin,omitempty"`

	// KeepRuns deletes all but this many of the newest runs, and never the published one or the
	// one that a pin replaced. Without it, every run is kept.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=1000000000
	// +optional
	KeepRuns int32 `json:"keepRuns,omitempty"`
}

// Gates are the limits within which a run is published unasked.
type Gates struct {
	// MinRecall is the least coverage on the test, which is the share of its past dropouts that the
	// model must list, such as 70%.
	// +optional
	MinRecall spec.Percent `json:"minRecall,omitempty"`

	// MinPrecision is the least share of dropouts among the test rows that the model lists.
	// +optional
	MinPrecision spec.Percent `json:"minPrecision,omitempty"`

	// MaxCoverageGap is the widest difference in coverage, in percentage points, between two groups
	// of a protected column.
	// +optional
	MaxCoverageGap spec.Percent `json:"maxCoverageGap,omitempty"`

	// MinListSize is the shortest list to publish.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=1000000000
	// +optional
	MinListSize int32 `json:"minListSize,omitempty"`

	// MaxListSize is the longest list to publish. Unlike selection.capacity, it never cuts a list.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=1000000000
	// +optional
	MaxListSize int32 `json:"maxListSize,omitempty"`
}

// FormerOwner is publish.formerOwner, spelled as [DropoutSelection.Owner] is.
func (d *DropoutSelection) FormerOwner() string {
	former := d.Spec.Publish.FormerOwner
	if former == "" || strings.Contains(former, "/") {
		return former
	}
	return path.Dir(d.Owner()) + "/" + former
}
