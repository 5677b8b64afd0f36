package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// The labels on a resource's Jobs and their pods.
const (
	// ManagedByLabel has the value [ManagedBy].
	ManagedByLabel = "app.kubernetes.io/managed-by"
	ManagedBy      = "dropout-operator"
	// SelectionLabel holds the resource's name, shortened if it is too long for a label.
	SelectionLabel = "dropout-operator.io/selection"
)

// Job is a short list of pod settings. The image and the security context are fixed at install.
type Job struct {
	// Shards spreads a run's tasks over this many pods, after which one more pod selects and
	// writes the run. The result is the same for any number. The default is 1.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=256
	// +optional
	Shards int32 `json:"shards,omitempty"`

	// Resources are each pod's requests and limits. Without any, a pod requests 500m of CPU and
	// 512Mi of memory and has no limit. Where a LimitRange would refuse either, its default applies.
	// +optional
	Resources Resources `json:"resources,omitzero"`

	// Deadline is how long a Job may take, such as 90m. Time spent suspended in a queue does not
	// count. The default is 12h.
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:Pattern=`^[1-9][0-9]{0,4}[hms]([0-9]{1,2}[ms]){0,2}$`
	// +optional
	Deadline *metav1.Duration `json:"deadline,omitempty"`

	// PendingDeadline is how long a Job may go without a running pod before the attempt fails.
	// Time spent suspended in a queue does not count. The default is 30m.
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:Pattern=`^[1-9][0-9]{0,4}[hms]([0-9]{1,2}[ms]){0,2}$`
	// +optional
	PendingDeadline *metav1.Duration `json:"pendingDeadline,omitempty"`

	// Labels go on the Jobs and their pods. With kueue.x-k8s.io/queue-name, Jobs are created
	// suspended, for Kueue to admit.
	// +kubebuilder:validation:MaxProperties=64
	// +optional
	Labels map[string]string `json:"labels,omitempty"`

	// Annotations go on the Jobs and their pods.
	// +kubebuilder:validation:MaxProperties=64
	// +optional
	Annotations map[string]string `json:"annotations,omitempty"`

	// NodeSelector is the pods' node selector.
	// +optional
	NodeSelector map[string]string `json:"nodeSelector,omitempty"`

	// Tolerations are the pods' tolerations.
	// +optional
	Tolerations []corev1.Toleration `json:"tolerations,omitempty"`

	// Affinity is the pods' affinity.
	// +kubebuilder:validation:XValidation:rule="!has(self.nodeAffinity) || !has(self.nodeAffinity.preferredDuringSchedulingIgnoredDuringExecution) || self.nodeAffinity.preferredDuringSchedulingIgnoredDuringExecution.all(t, t.weight >= 1 && t.weight <= 100)",message="a weight in nodeAffinity must be from 1 to 100"
	// +kubebuilder:validation:XValidation:rule="!has(self.podAffinity) || !has(self.podAffinity.preferredDuringSchedulingIgnoredDuringExecution) || self.podAffinity.preferredDuringSchedulingIgnoredDuringExecution.all(t, t.weight >= 1 && t.weight <= 100)",message="a weight in podAffinity must be from 1 to 100"
	// +kubebuilder:validation:XValidation:rule="!has(self.podAntiAffinity) || !has(self.podAntiAffinity.preferredDuringSchedulingIgnoredDuringExecution) || self.podAntiAffinity.preferredDuringSchedulingIgnoredDuringExecution.all(t, t.weight >= 1 && t.weight <= 100)",message="a weight in podAntiAffinity must be from 1 to 100"
	// +optional
	Affinity *corev1.Affinity `json:"affinity,omitempty"`

	// PriorityClassName is the pods' priority class.
	// +optional
	PriorityClassName string `json:"priorityClassName,omitempty"`

	// ImagePullSecrets name Secrets in this namespace with which to pull the operator's image.
	// +optional
	ImagePullSecrets []LocalReference `json:"imagePullSecrets,omitempty"`
}

// Resources are a container's requests and limits.
type Resources struct {
	// Requests is what the scheduler sets aside.
	// +optional
	Requests Amounts `json:"requests,omitzero"`

	// Limits is the most that a pod may use. A run sizes its threads and its heap to fit.
	// +optional
	Limits Amounts `json:"limits,omitzero"`
}

// Amounts are quantities of what a run uses.
type Amounts struct {
	// CPU is a number of cores, such as 2 or 500m.
	// +kubebuilder:validation:XValidation:rule="type(self) == int || self.matches('^[0-9]{1,9}([.][0-9]{1,3})?m?$')",message="must be a quantity such as 2 or 500m"
	// +optional
	CPU *resource.Quantity `json:"cpu,omitempty"`

	// Memory is a size, such as 4Gi.
	// +kubebuilder:validation:XValidation:rule="type(self) == int || self.matches('^[0-9]{1,15}([.][0-9]{1,3})?(k|Ki|[MGT]i?)?$')",message="must be a quantity such as 4Gi"
	// +optional
	Memory *resource.Quantity `json:"memory,omitempty"`

	// EphemeralStorage is the room for the downloaded snapshot, such as 10Gi.
	// +kubebuilder:validation:XValidation:rule="type(self) == int || self.matches('^[0-9]{1,15}([.][0-9]{1,3})?(k|Ki|[MGT]i?)?$')",message="must be a quantity such as 10Gi"
	// +optional
	EphemeralStorage *resource.Quantity `json:"ephemeral-storage,omitempty"`
}
