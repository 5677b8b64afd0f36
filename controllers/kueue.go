package controllers

import (
	"context"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/dropout-operator/dropout-operator/api/v1alpha1"
)

// +kubebuilder:rbac:groups=kueue.x-k8s.io,resources=workloads,verbs=list

// partialAdmission names the annotations that suit the shards' Job, and that Kueue's webhook
// refuses on a Job of one pod.
var partialAdmission = []string{"kueue.x-k8s.io/job-min-parallelism", "kueue.x-k8s.io/job-completions-equal-parallelism"}

// queueVerdict returns why Kueue has not admitted a Job, which only its Workload records. It
// returns nothing rather than fail, since the run does not depend on it.
func (r *reconciler) queueVerdict(ctx context.Context, of *batchv1.Job) string {
	kind, err := r.cached.RESTMapper().RESTMapping(schema.GroupKind{Group: "kueue.x-k8s.io", Kind: "Workload"})
	if meta.IsNoMatchError(err) {
		return "Kueue is not installed; install it, or remove the queue's name from job.labels"
	}
	var workloads unstructured.UnstructuredList
	if err == nil {
		workloads.SetGroupVersionKind(kind.GroupVersionKind)
		err = r.live.List(ctx, &workloads, client.InNamespace(of.Namespace), client.MatchingLabels{"kueue.x-k8s.io/job-uid": string(of.UID)})
	}
	var workload struct {
		Status struct {
			Conditions []metav1.Condition `json:"conditions"`
		} `json:"status"`
	}
	if err != nil || len(workloads.Items) == 0 || runtime.DefaultUnstructuredConverter.FromUnstructured(workloads.Items[0].Object, &workload) != nil {
		return ""
	}
	if reserved := meta.FindStatusCondition(workload.Status.Conditions, "QuotaReserved"); reserved != nil && reserved.Status == metav1.ConditionFalse {
		return reserved.Message
	}
	return ""
}

// inQueue is the state of a Job that is suspended.
func (j job) inQueue() state {
	waiting := working(v1alpha1.ReasonQueued, "Job %s is suspended until its queue admits it", j.Name)
	switch {
	case strings.HasSuffix(j.verdict, "doesn't exist"): // Kueue's words for a LocalQueue and a ClusterQueue
		return stalled(v1alpha1.ReasonJobRejected, "Kueue cannot admit Job %s: %s; create it, or correct the label %s in job.labels", j.Name, j.verdict, queueLabel)
	case j.verdict != "":
		waiting.message += ": " + j.verdict
	}
	return waiting
}
