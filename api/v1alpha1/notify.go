package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// MaxPending is how many announcements wait for one webhook before the oldest is dropped.
const MaxPending = 20

// ConditionAnnounced is true when the webhooks have taken every announcement. It is present only
// with spec.notify, and has no bearing on Ready.
const ConditionAnnounced = "Announced"

// The reasons of ConditionAnnounced.
const (
	ReasonDelivered      = "Delivered"
	ReasonDelivering     = "Delivering"
	ReasonDeliveryFailed = "DeliveryFailed"
)

// Event is a kind of announcement.
// +kubebuilder:validation:Enum=published;needs-approval;failed;overdue
type Event string

// The events.
const (
	EventPublished     Event = "published"
	EventNeedsApproval Event = "needs-approval"
	EventFailed        Event = "failed"
	EventOverdue       Event = "overdue"
)

// Format is the form in which a webhook takes announcements.
// +kubebuilder:validation:Enum=slack;teams;cloudevents
type Format string

// The formats.
const (
	FormatSlack       Format = "slack"
	FormatTeams       Format = "teams"
	FormatCloudEvents Format = "cloudevents"
)

// Webhook receives announcements.
type Webhook struct {
	// SecretRef names a Secret in this namespace that holds the webhook's URL under the key
	// address. It may also hold a bearer token under token, and a private authority under ca.crt.
	SecretRef LocalReference `json:"secretRef"`

	// Format is slack or teams for a message to people, or cloudevents for a program.
	Format Format `json:"format"`

	// Events names the announcements to send. The default is all four.
	// +kubebuilder:validation:MinItems=1
	// +listType=set
	// +optional
	Events []Event `json:"events,omitempty"`

	// OverdueAfter is how long a list may be due before it is announced as overdue. The default is 24h.
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:Pattern=`^[1-9][0-9]{0,4}[hms]([0-9]{1,2}[ms]){0,2}$`
	// +optional
	OverdueAfter *metav1.Duration `json:"overdueAfter,omitempty"`

	// Link is a web page for each announcement to point to, such as the bucket's console. "{run}"
	// and "{term}" in it stand for the announcement's run and term.
	// +kubebuilder:validation:Pattern=`^https?://[^\s<>|]+$`
	// +kubebuilder:validation:MaxLength=1024
	// +optional
	Link string `json:"link,omitempty"`
}

// Outbox is what one webhook has been told, and has yet to be. It is kept in status so that it
// survives a restart.
type Outbox struct {
	// Secret is the name of the webhook's Secret.
	Secret string `json:"secret"`
	// Latest holds, for each event, the id of its newest announcement, so that it is made once.
	// +optional
	Latest map[Event]string `json:"latest,omitempty"`
	// Pending holds up to 20 announcements that the webhook has not taken, oldest first.
	// +optional
	Pending []Announcement `json:"pending,omitempty"`
	// Dropped counts the announcements that were given up to make room for newer ones.
	// +optional
	Dropped int32 `json:"dropped,omitempty"`
	// DeliveredAt is when the webhook last took an announcement.
	// +optional
	DeliveredAt *metav1.Time `json:"deliveredAt,omitempty"`
	// Error says why the last attempt failed, and what to do.
	// +optional
	Error string `json:"error,omitempty"`
	// Attempts counts the failed attempts in a row.
	// +optional
	Attempts int32 `json:"attempts,omitempty"`
	// RetryAt is when the next attempt is made.
	// +optional
	RetryAt *metav1.Time `json:"retryAt,omitempty"`
}

// Announcement is one piece of news. It names no student.
type Announcement struct {
	// ID is the same in every attempt to deliver the announcement.
	ID string `json:"id"`
	// Event is the kind of news.
	Event Event `json:"event"`
	// At is when the operator made it.
	At metav1.Time `json:"at"`
	// Term is the term that it is about.
	// +optional
	Term string `json:"term,omitempty"`
	// Run is the run that it is about.
	// +optional
	Run string `json:"run,omitempty"`
	// Reason is Published or Pinned for a published list, and otherwise the Ready condition's.
	Reason string `json:"reason"`
	// Message says why a run is held, or what stands in the way of a list.
	// +optional
	Message string `json:"message,omitempty"`
	// List is the published or held list, without its entries.
	// +optional
	List *List `json:"list,omitempty"`
	// Retrospective is true when the list is of a past term, whose students' outcomes are all known.
	// +optional
	Retrospective bool `json:"retrospective,omitempty"`
	// Difference compares a held list with the published one.
	// +optional
	Difference *Difference `json:"difference,omitempty"`
	// Report is the URI of the run's report.
	// +optional
	Report string `json:"report,omitempty"`
}
