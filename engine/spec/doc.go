// Package spec holds what a user says about a cohort and a selection. The DropoutSelection
// resource embeds these types, so their comments are its field reference. An unset field stays
// unset, because a run is named for what the user wrote; the engine supplies the defaults.
//
// +kubebuilder:object:generate=true
package spec
