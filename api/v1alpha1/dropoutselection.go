package v1alpha1

import (
	"cmp"
	"path"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/dropout-operator/dropout-operator/engine/spec"
)

// RerunAnnotation requests a run: each new value runs the current term again.
const RerunAnnotation = "dropout-operator.io/rerun"

// DropoutSelection keeps a counselling list published for the current term. A Job reads the
// cohort's snapshot from object storage, selects a model and a threshold, and lists the students.
// ---
// The rules below refuse at the door a part of what the operator would report as InvalidSpec. Each
// spares a resource that it has reported so, because before Kubernetes 1.33 a rule that a stored
// spec breaks also blocks every write to its status. So no rule may be stricter than the operator.
//
// +kubebuilder:validation:XValidation:fieldPath=".spec.schedule.cron",message="must be five fields (minute, hour, day, month and weekday), such as '0 6 2 3,9 *'",rule=`!has(self.spec.schedule) || !has(self.spec.schedule.cron) || self.spec.schedule.cron.matches(r'^\s*(@(yearly|annually|monthly|weekly|daily|midnight|hourly)|(?i:(\b0*([1-5]?[0-9])\b|/\+?[0-9]+|[-+,*?])+\s+(\b0*(1?[0-9]|2[0-3])\b|/\+?[0-9]+|[-+,*?])+\s+(\b0*([1-9]|[12][0-9]|3[01])\b|/\+?[0-9]+|[-+,*?])+\s+(\b0*([1-9]|1[0-2]|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\b|/\+?[0-9]+|[-+,*?])+\s+(\b0*([0-7]|sun|mon|tue|wed|thu|fri|sat)\b|/\+?[0-9]+|[-+,*?])+))\s*$') || has(self.status) && has(self.status.conditions) && self.status.conditions.exists(c, c.reason == 'InvalidSpec')`
// +kubebuilder:validation:XValidation:fieldPath=".spec.schedule.timeZone",message="schedule.timeZone must be an IANA name, such as Asia/Seoul",rule=`!has(self.spec.schedule) || !has(self.spec.schedule.timeZone) || timestamp(0).getHours(self.spec.schedule.timeZone) >= 0 || has(self.status) && has(self.status.conditions) && self.status.conditions.exists(c, c.reason == 'InvalidSpec')`
// +kubebuilder:validation:XValidation:fieldPath=".spec.schedule.terms",message="each at in schedule.terms must be a date that exists, such as 2027-03-02T06:00",rule=`!has(self.spec.schedule) || !has(self.spec.schedule.terms) || self.spec.schedule.terms.all(t, timestamp(t.at + '0000-00-00T00:00:00Z'.substring(size(t.at))).getHours() >= 0) || has(self.status) && has(self.status.conditions) && self.status.conditions.exists(c, c.reason == 'InvalidSpec')`
// +kubebuilder:validation:XValidation:fieldPath=".spec.schedule.terms",message="two terms begin at the same time: change or remove one",rule=`!has(self.spec.schedule) || !has(self.spec.schedule.terms) || self.spec.schedule.terms.all(a, self.spec.schedule.terms.exists_one(b, a.at == b.at)) || has(self.status) && has(self.status.conditions) && self.status.conditions.exists(c, c.reason == 'InvalidSpec')`
// +kubebuilder:validation:XValidation:fieldPath=".spec.cohort.term",message="cohort.history needs cohort.term, the column that holds each record's term",rule=`!has(self.spec.cohort.history) || has(self.spec.cohort.term) || has(self.status) && has(self.status.conditions) && self.status.conditions.exists(c, c.reason == 'InvalidSpec')`
// +kubebuilder:validation:XValidation:fieldPath=".spec.cohort.id",message="cohort.term needs cohort.id, to follow a student across terms",rule=`!has(self.spec.cohort.term) || size(self.spec.cohort.term) == 0 || has(self.spec.cohort.id) || has(self.status) && has(self.status.conditions) && self.status.conditions.exists(c, c.reason == 'InvalidSpec')`
// +kubebuilder:validation:XValidation:fieldPath=".spec.cohort.outcome",message="cohort.outcome.column must name the column that says who dropped out",rule=`has(self.spec.cohort.outcome.column) || has(self.spec.cohort.history) || has(self.status) && has(self.status.conditions) && self.status.conditions.exists(c, c.reason == 'InvalidSpec')`
// +kubebuilder:validation:XValidation:fieldPath=".spec.cohort.outcome.dropout",message="must list the statuses that mean the student left",rule=`!has(self.spec.cohort.outcome.column) || size(self.spec.cohort.outcome.column) == 0 || has(self.spec.cohort.outcome.dropout) || has(self.spec.cohort.history) || has(self.status) && has(self.status.conditions) && self.status.conditions.exists(c, c.reason == 'InvalidSpec')`
// +kubebuilder:validation:XValidation:fieldPath=".spec.selection.confidence",message="must be from 50% to below 100%, such as 90%",rule=`!has(self.spec.selection) || !has(self.spec.selection.confidence) || self.spec.selection.confidence.matches('^[5-9][0-9]') || has(self.status) && has(self.status.conditions) && self.status.conditions.exists(c, c.reason == 'InvalidSpec')`
// +kubebuilder:validation:XValidation:fieldPath=".spec.selection.capacity",message="must be a count above 0, such as 600, or a share of the roster, such as 10%",rule=`!has(self.spec.selection) || !has(self.spec.selection.capacity) || (type(self.spec.selection.capacity) == int ? self.spec.selection.capacity > 0 : self.spec.selection.capacity.matches(r'^$|^\+?0*[1-9][0-9]*$|%$')) || has(self.status) && has(self.status.conditions) && self.status.conditions.exists(c, c.reason == 'InvalidSpec')`
// +kubebuilder:validation:XValidation:fieldPath=".spec.selection.grids",message="each key must be a learner: choose from tree, svm, mlp, forest, gbdt-depthwise, gbdt-symmetric, gbdt-leafwise, lasso, naive-bayes",rule=`!has(self.spec.selection) || !has(self.spec.selection.grids) || size(['tree', 'svm', 'mlp', 'forest', 'gbdt-depthwise', 'gbdt-symmetric', 'gbdt-leafwise', 'lasso', 'naive-bayes'].filter(name, name in self.spec.selection.grids)) == size(self.spec.selection.grids) || has(self.status) && has(self.status.conditions) && self.status.conditions.exists(c, c.reason == 'InvalidSpec')`
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=dsel
// +kubebuilder:printcolumn:name=Ready,type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name=Reason,type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name=Published,type=string,JSONPath=`.status.current.term`
// +kubebuilder:printcolumn:name=Model,type=string,JSONPath=`.status.current.display.model`
// +kubebuilder:printcolumn:name=Threshold,type=string,JSONPath=`.status.current.display.threshold`
// +kubebuilder:printcolumn:name=Coverage,type=string,JSONPath=`.status.current.display.coverage`
// +kubebuilder:printcolumn:name=List,type=integer,JSONPath=`.status.current.list.size`
// +kubebuilder:printcolumn:name=Held,type=string,JSONPath=`.status.held.summary`
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name=Next,type=string,priority=1,JSONPath=`.status.nextTerm.at`
// +kubebuilder:printcolumn:name=Run,type=string,priority=1,JSONPath=`.status.current.run`
// +kubebuilder:printcolumn:name=Message,type=string,priority=1,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
type DropoutSelection struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec says when to run, on which data, and what to publish.
	Spec DropoutSelectionSpec `json:"spec"`

	// Status is a view of the bucket and of the active run.
	// +kubebuilder:default={observedGeneration:-1}
	// +optional
	Status DropoutSelectionStatus `json:"status,omitzero"`
}

// DropoutSelectionList is a list of DropoutSelections.
//
// +kubebuilder:object:root=true
type DropoutSelectionList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []DropoutSelection `json:"items"`
}

// DropoutSelectionSpec is the desired state. Only cohort and selection affect a run's result.
//
// +kubebuilder:validation:XValidation:rule="has(self.schedule) || !self.cohort.path.contains('{term}')",message="cohort.path holds {term}, which needs a schedule"
type DropoutSelectionSpec struct {
	// Schedule says when each term begins. Without it there is one run per change of cohort or
	// selection.
	// +optional
	Schedule *Schedule `json:"schedule,omitempty"`

	// Suspend starts no more Jobs. One that has started finishes, and approvals and pins still apply.
	// +optional
	Suspend bool `json:"suspend,omitempty"`

	// Storage is the bucket that holds the snapshots and receives the results.
	Storage Storage `json:"storage"`

	// Snapshot says when a term's exported files count as complete, and whether new ones start a run.
	// +optional
	Snapshot Snapshot `json:"snapshot,omitzero"`

	// Cohort says where the exported files are and what their columns mean.
	Cohort spec.Cohort `json:"cohort"`

	// Selection says how the model and the list are chosen.
	// +optional
	Selection spec.Selection `json:"selection,omitzero"`

	// Publish says where results go and which run is published.
	// +optional
	Publish Publish `json:"publish,omitzero"`

	// Notify names up to 5 webhooks that are told when a list is published, needs approval, has
	// failed or is overdue.
	// +kubebuilder:validation:MaxItems=5
	// +kubebuilder:validation:XValidation:rule="self.all(a, self.exists_one(b, a.secretRef.name == b.secretRef.name))",message="each webhook needs a Secret of its own"
	// +optional
	Notify []Webhook `json:"notify,omitempty"`

	// Job holds the settings of the pods that do the work. Changing them reruns nothing that
	// succeeded.
	// +optional
	Job Job `json:"job,omitzero"`
}

// Schedule is a list of named terms or a cron expression.
//
// +kubebuilder:validation:XValidation:rule="has(self.terms) != has(self.cron)",message="set either terms or cron"
type Schedule struct {
	// TimeZone is an IANA name, such as Asia/Seoul. The default is UTC. A time that the clocks
	// skip means the moment they jump, and one that they repeat means its first occurrence.
	// +kubebuilder:validation:MaxLength=64
	// +optional
	TimeZone string `json:"timeZone,omitempty"`

	// Terms names each term and its start, in any order. A term lasts until the next begins.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=200
	// +listType=map
	// +listMapKey=name
	// +optional
	Terms []Term `json:"terms,omitempty"`

	// Cron begins a term at each time that a five-field expression matches. The term is named for
	// its date, such as 2027-03-02, or 2027-03-02T0600 if several can begin on one day.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=128
	// +optional
	Cron string `json:"cron,omitempty"`

	// Refresh is a five-field cron expression for fresh lists within each term, such as "0 6 * * 1"
	// for Mondays. Each waits for a newer export, and passes the same checks and gates as the first.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=128
	// +kubebuilder:validation:XValidation:message="must be five fields (minute, hour, day, month and weekday), such as '0 6 * * 1'",rule=`self.matches(r'^\s*(@[a-z]+|(\S+\s+){4}\S+)\s*$')`
	// +optional
	Refresh string `json:"refresh,omitempty"`
}

// Term is a named date.
type Term struct {
	// Name replaces "{term}" in paths and begins the ids of the term's runs.
	// +kubebuilder:validation:Pattern=`^[A-Za-z0-9][A-Za-z0-9._-]*$`
	// +kubebuilder:validation:MaxLength=40
	Name string `json:"name"`

	// At is when the term's run is due, in the schedule's time zone: 2027-03-02T06:00, with
	// optional seconds, or 2027-03-02 for midnight.
	// +kubebuilder:validation:Pattern=`^[0-9]{4}-[0-9]{2}-[0-9]{2}(T[0-9]{2}:[0-9]{2}(:[0-9]{2})?)?$`
	// +kubebuilder:validation:MaxLength=19
	At string `json:"at"`
}

// Snapshot says when a term's exported files count as complete, and whether new ones start a run.
type Snapshot struct {
	// Marker is the key of an object that the export writes last, such as
	// snapshots/{term}/_SUCCESS. No run starts until it exists.
	// +kubebuilder:validation:MaxLength=1024
	// +optional
	Marker string `json:"marker,omitempty"`

	// RerunOnChange runs the term again whenever its snapshot is overwritten. By default a
	// published list stays for its term.
	// +optional
	RerunOnChange bool `json:"rerunOnChange,omitempty"`
}

// Owner is the resource's name in the bucket. It holds no UID, so that the same manifest finds
// its results again in a new cluster.
func (d *DropoutSelection) Owner() string {
	return cmp.Or(d.Namespace, metav1.NamespaceDefault) + "/" + d.Name
}

// Prefix is where the results go, without a final slash.
func (d *DropoutSelection) Prefix() string {
	return path.Clean(cmp.Or(d.Spec.Publish.Prefix, d.Owner()))
}

// Rerun is the value of the latest request for a run, if any.
func (d *DropoutSelection) Rerun() string { return d.Annotations[RerunAnnotation] }
