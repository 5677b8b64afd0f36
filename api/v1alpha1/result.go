package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Result is a published run.
type Result struct {
	// Run is the run's id.
	Run string `json:"run"`
	// Term is the term for which it ran.
	// +optional
	Term string `json:"term,omitempty"`
	// FinishedAt is when it was written.
	FinishedAt metav1.Time `json:"finishedAt"`
	// Report is the URI of its report.
	Report string `json:"report"`
	// Retrospective is true when the list is of a past term, whose students' outcomes are all known.
	// +optional
	Retrospective bool `json:"retrospective,omitempty"`

	Choice `json:",inline"`

	// Groups holds the choice for each value of cohort.groupBy, up to 50.
	// +optional
	Groups []Group `json:"groups,omitempty"`
	// List is the counselling list.
	List List `json:"list"`
	// TrackRecord is how up to 10 earlier lists turned out, newest first.
	// +optional
	TrackRecord []Outturn `json:"trackRecord,omitempty"`
	// Display holds the rounded figures that kubectl get prints.
	Display Display `json:"display"`
}

// Choice is a selected model.
type Choice struct {
	// Model is the selected learner and sampler.
	// +optional
	Model string `json:"model,omitempty"`
	// Threshold is the score from which a student is listed.
	// +optional
	Threshold float64 `json:"threshold,omitempty"`
	// TargetCoverage is the share of coming dropouts that the threshold was set to reach.
	// +optional
	TargetCoverage float64 `json:"targetCoverage,omitempty"`
	// Test is how the model did on rows that played no part in choosing it.
	// +optional
	Test *Test `json:"test,omitempty"`
}

// Group is one group's choice.
type Group struct {
	// Name is the group's value of cohort.groupBy.
	Name string `json:"name"`
	// Pooled is true for a group that is too small for a model of its own, and uses that of all groups.
	// +optional
	Pooled bool `json:"pooled,omitempty"`

	Choice `json:",inline"`
}

// Test is a list compared with the outcomes.
type Test struct {
	// Precision is the share of the listed students who dropped out.
	Precision float64 `json:"precision"`
	// Recall is the share of the dropouts who were listed.
	Recall float64 `json:"recall"`
	// F1 is the harmonic mean of precision and recall.
	F1 float64 `json:"f1"`
	// ROCAUC is the chance that a dropout scored higher than a student who stayed. 0.5 is guessing.
	ROCAUC float64 `json:"rocAuc"`
	// ListSize is how many students were listed.
	ListSize int `json:"listSize"`
}

// List is a counselling list.
type List struct {
	// Size is how many students are listed.
	Size int `json:"size"`
	// Roster is how many students were scored.
	Roster int `json:"roster"`
	// ExpectedCoverage is the share of coming dropouts that the list is expected to hold.
	ExpectedCoverage float64 `json:"expectedCoverage"`
	// CoverageRange is the lowest and the highest share that it will hold in nine terms out of ten.
	// +kubebuilder:validation:MinItems=2
	// +kubebuilder:validation:MaxItems=2
	// +listType=atomic
	// +optional
	CoverageRange []float64 `json:"coverageRange,omitempty"`
	// CoverageByRisk is a second estimate of that share, which only stored runs without a
	// coverageRange have.
	// +optional
	CoverageByRisk float64 `json:"coverageByRisk,omitempty"`
	// CutByCapacity is true when a capacity left out students whom coverage would list.
	// +optional
	CutByCapacity bool `json:"cutByCapacity,omitempty"`
	// URI is where list.csv is.
	URI string `json:"uri"`
	// SHA256 is that file's digest.
	SHA256 string `json:"sha256"`
	// Entries are its first rows, up to 1,000. They are present only in status.current, and only
	// with publish.statusIDs.
	// +optional
	Entries []Entry `json:"entries,omitempty"`
}

// Entry is one row of a list.
type Entry struct {
	// Group is the student's value of cohort.groupBy.
	// +optional
	Group string `json:"group,omitempty"`
	// Rank is the student's place in the list, or in the group's.
	Rank int `json:"rank"`
	// Score is the model's score.
	Score float64 `json:"score"`
	// ID is the student's id columns, joined by commas.
	// +optional
	ID string `json:"id,omitempty"`
}

// Outturn compares an earlier list with what then happened.
type Outturn struct {
	// Run is that list's run.
	// +optional
	Run string `json:"run,omitempty"`
	// Term is its term.
	// +optional
	Term string `json:"term,omitempty"`
	// Students counts those of its roster whose outcome is now known.
	Students int `json:"students"`

	Test `json:",inline"`
}

// Display is a result in a few characters.
type Display struct {
	// Model is the model, or the number of groups.
	Model string `json:"model"`
	// Threshold is the threshold, or its range over the groups.
	Threshold string `json:"threshold"`
	// Coverage is list.coverageRange, such as 74-86%. A run without one shows its target coverage.
	Coverage string `json:"coverage"`
}
