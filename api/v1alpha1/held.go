package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// MaxCauses caps HeldRun.Causes.
const MaxCauses = 20

// HeldRun is a finished run that is not published.
type HeldRun struct {
	// Run is the id to add to publish.approved.
	Run string `json:"run"`
	// ListSize is the length of its list.
	ListSize int `json:"listSize"`
	// Report is the URI of its report.
	Report string `json:"report"`
	// Term is the term for which it ran.
	// +optional
	Term string `json:"term,omitempty"`
	// FinishedAt is when it was written.
	// +optional
	FinishedAt metav1.Time `json:"finishedAt,omitzero"`
	// Retrospective is true when the list is of a past term, whose students' outcomes are all known.
	// +optional
	Retrospective bool `json:"retrospective,omitempty"`
	// Causes says why it is held, with up to 20 entries.
	// +optional
	Causes []Cause `json:"causes,omitempty"`

	Choice `json:",inline"`

	// Groups holds the choice for each value of cohort.groupBy, up to 50.
	// +optional
	Groups []Group `json:"groups,omitempty"`
	// List is its list, without the entries.
	// +optional
	List *List `json:"list,omitempty"`
	// Difference compares its list with the published one, if there is one.
	// +optional
	Difference *Difference `json:"difference,omitempty"`
	// Summary is the run in the few words that kubectl get prints.
	// +optional
	Summary string `json:"summary,omitempty"`
}

// Cause is one reason for which a run is held.
type Cause struct {
	// Check is the name of a data check, or gate, or approval.
	Check string `json:"check"`
	// Message says what it found.
	Message string `json:"message"`
}

// Difference is what publishing a held list would change.
type Difference struct {
	// From is the id of the published run.
	From string `json:"from"`
	// ListSize is the held list's length less the published one's.
	ListSize int `json:"listSize"`
	// Roster is the same difference in the number of students scored.
	Roster int `json:"roster"`
	// Students compares who is listed. It is absent unless both runs have the same cohort.id.
	// +optional
	Students *Turnover `json:"students,omitempty"`
}

// Turnover counts the students of two lists.
type Turnover struct {
	// Kept counts the students on both lists.
	Kept int `json:"kept"`
	// Added counts those on the held list only.
	Added int `json:"added"`
	// Removed counts those on the published list only.
	Removed int `json:"removed"`
}
