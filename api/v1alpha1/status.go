package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// The caps that keep a status far below the API server's limit on size.
const (
	MaxEntries     = 1000
	MaxGroups      = 50
	MaxHistory     = 20
	MaxTrackRecord = 10
	MaxMessage     = 2000
)

// DropoutSelectionStatus is a view of the bucket and of the active run.
type DropoutSelectionStatus struct {
	// ObservedGeneration is the generation that this status describes, or -1 before the first.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`

	// ObservedRerun is the value of the rerun annotation that this status describes.
	// +optional
	ObservedRerun string `json:"observedRerun,omitempty"`

	// Conditions are Ready, Reconciling and Stalled, as kstatus reads them, and UpToDate, which
	// says whether the published list is the current term's and the current spec's. With spec.notify,
	// Announced says whether the webhooks have taken every announcement.
	// +listType=map
	// +listMapKey=type
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`

	// Term is the schedule's current term.
	// +optional
	Term *TermStart `json:"term,omitempty"`

	// NextTerm is the term after it. It is absent when the named terms have run out.
	// +optional
	NextTerm *TermStart `json:"nextTerm,omitempty"`

	// NextRefresh is when schedule.refresh next asks for a fresh list within the current term.
	// +optional
	NextRefresh *metav1.Time `json:"nextRefresh,omitempty"`

	// DueSince is when the resource began to lack the list that it should have. It is absent while
	// the list is up to date, before the first term, and while suspended or pinned within the term.
	// +optional
	DueSince *metav1.Time `json:"dueSince,omitempty"`

	// Active is the run in progress.
	// +optional
	Active *ActiveRun `json:"active,omitempty"`

	// Failure is the latest failed attempt at the run that is due.
	// +optional
	Failure *Failure `json:"failure,omitempty"`

	// Held is the run that waits for approval, and its figures.
	// +optional
	Held *HeldRun `json:"held,omitempty"`

	// Current is the published run.
	// +optional
	Current *Result `json:"current,omitempty"`

	// UnknownApprovals holds the ids in publish.approved that name no run, and so approve nothing.
	// +optional
	UnknownApprovals []RunID `json:"unknownApprovals,omitempty"`

	// History holds the latest 20 runs and skipped terms, newest first.
	// +optional
	History []Record `json:"history,omitempty"`

	// Notify holds the state of delivery for each webhook of spec.notify.
	// +optional
	Notify []Outbox `json:"notify,omitempty"`
}

// TermStart is a term and its beginning.
type TermStart struct {
	// Name is the term's name.
	Name string `json:"name"`
	// At is when it begins.
	At metav1.Time `json:"at"`
}

// ActiveRun is a run in progress.
type ActiveRun struct {
	// Run is the run's id.
	Run string `json:"run"`
	// Job is the name of the Job at work.
	Job string `json:"job"`
	// PendingSince is when the Job was first seen with no running pod, while it has none.
	// +optional
	PendingSince *metav1.Time `json:"pendingSince,omitempty"`
	// PendingSeconds is how long the Job had gone with no running pod when a queue last suspended it.
	// +optional
	PendingSeconds int64 `json:"pendingSeconds,omitempty"`
	// Progress counts the run's tasks, once a pod has reported them.
	// +optional
	Progress *Progress `json:"progress,omitempty"`
}

// Progress counts a run's tasks.
type Progress struct {
	// Stage is the step that the run has reached.
	// +optional
	Stage string `json:"stage,omitempty"`
	// Done is how many have finished.
	Done int `json:"done"`
	// Total is how many there are.
	Total int `json:"total"`
}

// Failure is a failed attempt at a run. The back-off is kept here so that it survives a restart.
type Failure struct {
	// Run is the run's id.
	Run string `json:"run"`
	// Reason is the kind of failure.
	Reason string `json:"reason"`
	// Message says what happened and what to do.
	Message string `json:"message"`
	// Attempts counts the failures in a row.
	Attempts int32 `json:"attempts"`
	// RetryAt is when the next attempt starts. It is absent when there is none until the spec or the
	// snapshot changes.
	// +optional
	RetryAt *metav1.Time `json:"retryAt,omitempty"`
	// JobUID identifies the Job that failed, so that it is counted once.
	JobUID string `json:"jobUID"`
	// Settings is a digest of that Job's image, storage and pod settings. When they change,
	// the run is tried again at once.
	Settings string `json:"settings"`
}

// Record is what became of one run, or of a term that had none.
type Record struct {
	// Term is the term's name.
	// +optional
	Term string `json:"term,omitempty"`
	// Run is the run's id.
	// +optional
	Run string `json:"run,omitempty"`
	// Outcome is Published, Passed (but never published), Held, Failed or Skipped.
	Outcome Outcome `json:"outcome"`
	// At is when the run finished or failed, or when the term without one began.
	At metav1.Time `json:"at"`
	// Publication says when and why the run was last published.
	// +optional
	Publication *Publication `json:"publication,omitempty"`
}

// Publication is a line of the bucket's log of publications.
type Publication struct {
	// Reason is passed, approved, pinned, or imported for a run from before there was a log.
	Reason string `json:"reason"`
	// At is when the run became the published list.
	At metav1.Time `json:"at"`
	// Generation is the resource's generation at that time. The command line has none.
	// +optional
	Generation int64 `json:"generation,omitempty"`
}

// Outcome is what became of a run or a term.
type Outcome string

// The outcomes.
const (
	OutcomePublished Outcome = "Published"
	OutcomePassed    Outcome = "Passed"
	OutcomeHeld      Outcome = "Held"
	OutcomeFailed    Outcome = "Failed"
	OutcomeSkipped   Outcome = "Skipped"
)
