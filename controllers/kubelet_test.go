package controllers

import (
	"fmt"
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/dropout-operator/dropout-operator/engine/summary"
	"github.com/dropout-operator/dropout-operator/internal/dispatch"
	"github.com/dropout-operator/dropout-operator/internal/ledger"
)

// studentMark begins every student's id, so that a test can look for leaks.
const studentMark = "student-zq"

// result is what a Job is about to commit.
type result struct {
	ledger.Manifest
	list []byte
}

func listOf(size int) func(*result) {
	return func(r *result) {
		r.List, r.list = summary.List{Size: size, Roster: 10 * size, ExpectedCoverage: 0.81, CoverageRange: &summary.Range{0.75, 0.86}}, []byte("id,rank,score,reasons\n")
		for rank := 1; rank <= size; rank++ {
			r.list = fmt.Appendf(r.list, "%s%d,%d,%g,\n", studentMark, rank, rank, 1/float64(rank+1))
		}
	}
}

func heldBy(message string) func(*result) {
	return func(r *result) { r.Findings = []summary.Finding{{Check: "drift", Message: message, Holds: true}} }
}

func (w *world) jobs() []batchv1.Job {
	var jobs batchv1.JobList
	must(w, admin.List(w.Context(), &jobs, client.InNamespace(w.selection.Namespace)))
	return slices.DeleteFunc(jobs.Items, func(j batchv1.Job) bool { return !metav1.IsControlledBy(&j, w.selection) })
}

func (w *world) unfinished() []batchv1.Job {
	return slices.DeleteFunc(w.jobs(), func(j batchv1.Job) bool { return job{Job: &j}.finished() })
}

func (w *world) expectUnfinished(want int) {
	w.Helper()
	if got := len(w.unfinished()); got != want {
		w.Fatalf("%d Jobs are unfinished, want %d", got, want)
	}
}

// activeJob returns the one unfinished Job.
func (w *world) activeJob() *batchv1.Job {
	w.Helper()
	jobs := w.unfinished()
	if len(jobs) != 1 {
		w.Fatalf("%d Jobs are unfinished, want 1", len(jobs))
	}
	return &jobs[0]
}

func (w *world) orderOf(j *batchv1.Job) dispatch.Order {
	order, err := dispatch.DecodeOrder(j.Spec.Template.Spec.Containers[0].Env[0].Value)
	must(w, err)
	return order
}

// train does the active Job's work.
func (w *world) train(changes ...func(*result)) ledger.ID {
	w.Helper()
	j := w.activeJob()
	id := w.commit(w.orderOf(j), changes...)
	w.complete(j)
	return id
}

func (w *world) commit(order dispatch.Order, changes ...func(*result)) ledger.ID {
	w.pass(time.Second)
	r := result{Manifest: ledger.Manifest{ID: order.ID, Term: order.Term, Created: w.time.Now().Add(time.Millisecond), Spec: order.Spec, Inputs: order.Inputs}}
	r.Selection = &summary.Selection{Selected: "forest+smote", Threshold: 0.43219, TargetCoverage: 0.8}
	r.Test.Selected.Recall = 0.75
	for _, change := range append([]func(*result){listOf(3)}, changes...) {
		change(&r)
	}
	book := ledger.New(w.store, order.Prefix)
	_, err := book.Commit(w.Context(), r.Manifest, map[string][]byte{ledger.ListFile: r.list})
	must(w, err)
	return order.ID
}

func (w *world) complete(j *batchv1.Job) {
	j.Status.CompletionTime = new(metav1.Now())
	w.finish(j, batchv1.JobReasonCompletionsReached, batchv1.JobSuccessCriteriaMet, batchv1.JobComplete)
}

func (w *world) failJob(j *batchv1.Job, reason string) {
	w.finish(j, reason, batchv1.JobFailureTarget, batchv1.JobFailed)
}

func (w *world) finish(j *batchv1.Job, reason string, conditions ...batchv1.JobConditionType) {
	w.Helper()
	if j.Status.StartTime == nil {
		j.Status.StartTime = new(ptr.Deref(j.Status.CompletionTime, metav1.Now()))
	}
	for _, kind := range conditions {
		j.Status.Conditions = append(j.Status.Conditions, batchv1.JobCondition{Type: kind, Status: corev1.ConditionTrue, Reason: reason})
	}
	must(w, admin.Status().Update(w.Context(), j))
}

// pod creates one from the Job's template, which the namespace admits only if it is restricted.
func (w *world) pod(j *batchv1.Job, status corev1.PodStatus) *corev1.Pod {
	w.Helper()
	template := j.Spec.Template.DeepCopy()
	pod := &corev1.Pod{ObjectMeta: template.ObjectMeta, Spec: template.Spec}
	pod.Namespace, pod.GenerateName = j.Namespace, j.Name+"-"
	pod.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(j, batchv1.SchemeGroupVersion.WithKind("Job"))}
	must(w, admin.Create(w.Context(), pod))
	pod.Status = status
	must(w, admin.Status().Update(w.Context(), pod))
	return pod
}

// crash fails the active Job with one pod.
func (w *world) crash(status corev1.PodStatus) {
	w.Helper()
	j := w.activeJob()
	w.pod(j, status)
	w.failJob(j, batchv1.JobReasonBackoffLimitExceeded)
}

func podWith(phase corev1.PodPhase, state corev1.ContainerState) corev1.PodStatus {
	return corev1.PodStatus{Phase: phase, ContainerStatuses: []corev1.ContainerStatus{{Name: containerName, State: state}}}
}

func runningPod() corev1.PodStatus {
	return podWith(corev1.PodRunning, corev1.ContainerState{Running: &corev1.ContainerStateRunning{}})
}

func exited(code int32, reason, message string) corev1.PodStatus {
	return podWith(corev1.PodFailed, corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{ExitCode: code, Reason: reason, Message: message}})
}

func failedWith(kind dispatch.FailureKind, message string) corev1.PodStatus {
	return exited(1, "Error", dispatch.Failure{Kind: kind, Message: message}.String())
}

func withSidecar(status corev1.PodStatus) corev1.PodStatus {
	status.Phase = corev1.PodRunning
	status.ContainerStatuses = append(status.ContainerStatuses, corev1.ContainerStatus{Name: "proxy", State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{}}})
	return status
}
