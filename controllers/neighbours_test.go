package controllers

import (
	"testing"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/dropout-operator/dropout-operator/api/v1alpha1"
)

func amounts(cpu, memory string) corev1.ResourceList {
	return corev1.ResourceList{corev1.ResourceCPU: resource.MustParse(cpu), corev1.ResourceMemory: resource.MustParse(memory)}
}

// The API server's own LimitRanger judges each pod.
func TestLimitRanges(t *testing.T) {
	all := map[string]func(*world){}
	for name, c := range map[string]struct {
		rule        corev1.LimitRangeItem
		cpu, memory string
	}{
		"lower default limits": {corev1.LimitRangeItem{Default: amounts("200m", "256Mi")}, "200m", "256Mi"},
		"one lower maximum":    {corev1.LimitRangeItem{Max: amounts("2", "256Mi")}, "500m", "256Mi"},
		"a higher minimum":     {corev1.LimitRangeItem{Min: amounts("1", "1Gi")}, "1", "1Gi"},
		"a ratio":              {corev1.LimitRangeItem{Default: amounts("4", "4Gi"), DefaultRequest: amounts("2", "2Gi"), MaxLimitRequestRatio: amounts("2", "2")}, "2", "2Gi"},
		"room to spare":        {corev1.LimitRangeItem{Default: amounts("4", "4Gi"), DefaultRequest: amounts("10m", "16Mi")}, "500m", "512Mi"},
	} {
		all[name] = func(w *world) {
			c.rule.Type = corev1.LimitTypeContainer
			must(w, admin.Create(w.Context(), &corev1.LimitRange{
				ObjectMeta: metav1.ObjectMeta{Namespace: w.selection.Namespace, Name: "limits"}, Spec: corev1.LimitRangeSpec{Limits: []corev1.LimitRangeItem{c.rule}},
			}))
			w.applyAndExpect(v1alpha1.ReasonPending)
			got := w.pod(w.activeJob(), runningPod()).Spec.Containers[0].Resources.Requests
			if got.Cpu().String() != c.cpu || got.Memory().String() != c.memory {
				w.Errorf("the pod requests %s and %s, want %s and %s", got.Cpu(), got.Memory(), c.cpu, c.memory)
			}
		}
	}
	scenarios(t, all)
}

// limitJobs sets a quota of one Job, which the API server enforces. It returns the quota
// controller's part, which is to count again after a deletion.
func (w *world) limitJobs() (recount func()) {
	const jobs = "count/jobs.batch"
	quota := &corev1.ResourceQuota{
		ObjectMeta: metav1.ObjectMeta{Namespace: w.selection.Namespace, Name: "one"},
		Spec:       corev1.ResourceQuotaSpec{Hard: corev1.ResourceList{jobs: resource.MustParse("1")}},
	}
	must(w, admin.Create(w.Context(), quota))
	recount = func() {
		must(w, admin.Get(w.Context(), client.ObjectKeyFromObject(quota), quota))
		quota.Status = corev1.ResourceQuotaStatus{Hard: quota.Spec.Hard, Used: corev1.ResourceList{jobs: *resource.NewQuantity(int64(len(w.jobs())), resource.DecimalSI)}}
		must(w, admin.Status().Update(w.Context(), quota))
	}
	recount()
	return recount
}

// awaitJob looks until there is a Job, since the API server reads quotas from a cache.
func (w *world) awaitJob() *batchv1.Job {
	eventually(w, "a Job", func() bool { w.reconcile(); return len(w.unfinished()) > 0 })
	return w.activeJob()
}

func queuedIn(queue string) edit {
	return func(s *v1alpha1.DropoutSelection) { s.Spec.Job.Labels = map[string]string{queueLabel: queue} }
}

// admit does what Kueue and the Job controller do when a Job enters or leaves its quota.
func (w *world) admit(admitted bool) {
	j := w.activeJob()
	j.Spec.Suspend = new(!admitted)
	must(w, admin.Update(w.Context(), j))
	must(w, admin.DeleteAllOf(w.Context(), new(corev1.Pod), client.InNamespace(j.Namespace)))
}

type withoutKueue struct{ client.Client }

func (withoutKueue) RESTMapper() meta.RESTMapper { return meta.NewDefaultRESTMapper(nil) }

// workload is the part of Kueue's Workload in which it says why a Job waits.
func (w *world) workload(message string) {
	_, err := envtest.InstallCRDs(cluster.Config, envtest.CRDInstallOptions{CRDs: []*apiextensionsv1.CustomResourceDefinition{{
		ObjectMeta: metav1.ObjectMeta{Name: "workloads.kueue.x-k8s.io"},
		Spec: apiextensionsv1.CustomResourceDefinitionSpec{
			Group: "kueue.x-k8s.io", Scope: apiextensionsv1.NamespaceScoped, Names: apiextensionsv1.CustomResourceDefinitionNames{Plural: "workloads", Kind: "Workload"},
			Versions: []apiextensionsv1.CustomResourceDefinitionVersion{{Name: "v1beta2", Served: true, Storage: true, Schema: &apiextensionsv1.CustomResourceValidation{
				OpenAPIV3Schema: &apiextensionsv1.JSONSchemaProps{Type: "object", XPreserveUnknownFields: new(true)},
			}}},
		},
	}}})
	must(w, err)
	j := w.activeJob()
	workload := &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "kueue.x-k8s.io/v1beta2", "kind": "Workload",
		"metadata": map[string]any{"namespace": j.Namespace, "name": string(j.UID), "labels": map[string]any{"kueue.x-k8s.io/job-uid": string(j.UID)}},
		"status":   map[string]any{"conditions": []any{map[string]any{"type": "QuotaReserved", "status": "False", "message": message}}},
	}}
	must(w, admin.Create(w.Context(), workload))
}

func withInit(phase corev1.PodPhase, state corev1.ContainerState) corev1.PodStatus {
	status := podWith(phase, corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: "PodInitializing"}})
	status.InitContainerStatuses = []corev1.ContainerStatus{{Name: "mesh-init", Image: "localhost/mesh:1", State: state}}
	return status
}

func TestNeighbours(t *testing.T) {
	unpulled := corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: "ImagePullBackOff"}}
	scenarios(t, map[string]func(*world){
		"a sharded run fits a quota of one Job, however late the quota counts": func(w *world) {
			recount := w.limitJobs()
			w.apply(shards(2))
			w.complete(w.awaitJob())
			w.expect(inProgress, v1alpha1.ReasonQuotaExceeded)
			w.pass(quotaLag)
			w.expect(broken, v1alpha1.ReasonQuotaExceeded, "raise the namespace's quota")
			recount()
			if order := w.orderOf(w.awaitJob()); order.Shards != 0 {
				w.Fatal("the shards run again")
			}
			w.run()

			w.apply(seed(1))
			w.expect(inProgress, v1alpha1.ReasonQuotaExceeded)
			recount()
			w.awaitJob()
		},
		"a bad image fails although Kueue suspends its Job just before each deadline": func(w *world) {
			w.apply(queuedIn("research"))
			w.reconcile()
			w.admit(true)
			w.pod(w.activeJob(), podWith(corev1.PodPending, unpulled))
			w.expect(inProgress, v1alpha1.ReasonImagePullBackOff)
			w.pass(defaultPendingDeadline - 10*time.Second)
			w.admit(false)
			w.expect(inProgress, v1alpha1.ReasonQueued)
			w.pass(day)
			w.expect(inProgress, v1alpha1.ReasonQueued)

			w.admit(true)
			w.reconcile()
			w.pass(time.Minute)
			w.reconcile()
			if w.selection.Status.Failure != nil {
				w.Fatal("the Job had no chance to start")
			}
			w.pod(w.activeJob(), podWith(corev1.PodPending, unpulled))
			w.expect(inProgress, v1alpha1.ReasonImagePullBackOff, "job.pendingDeadline", "attempt 2")
		},
		"only the shards' Job asks for partial admission": func(w *world) {
			asked := map[string]string{"kueue.x-k8s.io/job-min-parallelism": "2", "kueue.x-k8s.io/job-completions-equal-parallelism": "true"}
			w.apply(shards(4), func(s *v1alpha1.DropoutSelection) { s.Spec.Job.Annotations = asked })
			w.reconcile()
			indexed := w.activeJob()
			w.complete(indexed)
			w.reconcile()
			for key, value := range asked {
				if _, onFinal := w.activeJob().Annotations[key]; onFinal || indexed.Annotations[key] != value {
					w.Errorf("%s is on the last Job, or not on the shards'", key)
				}
			}
		},
		"Kueue's reason for a wait shows, and a missing queue stalls": func(w *world) {
			w.apply(queuedIn("reserch"))
			w.reconcile()
			w.cached = withoutKueue{admin}
			w.expect(inProgress, v1alpha1.ReasonQueued, "Kueue is not installed")
			w.cached = admin
			w.workload("LocalQueue reserch doesn't exist")
			w.expect(broken, v1alpha1.ReasonJobRejected, "LocalQueue reserch doesn't exist", "job.labels")
			w.apply(queuedIn("research"))
			w.restart()
			w.workload("insufficient unused quota for cpu")
			w.expect(inProgress, v1alpha1.ReasonQueued, "insufficient unused quota for cpu")
		},
		"an injected init container is named": func(w *world) {
			w.apply()
			w.reconcile()
			pod := w.pod(w.activeJob(), withInit(corev1.PodPending, unpulled))
			w.expect(inProgress, v1alpha1.ReasonImagePullBackOff, "mesh-init", "localhost/mesh:1")
			pod.Status = withInit(corev1.PodPending, corev1.ContainerState{Running: &corev1.ContainerStateRunning{}})
			must(w, admin.Status().Update(w.Context(), pod))
			w.expect(inProgress, v1alpha1.ReasonPending, "waits for the init container mesh-init")
			w.crash(withInit(corev1.PodFailed, corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{ExitCode: 1}}))
			w.expect(inProgress, v1alpha1.ReasonJobFailed, "failed in the init container mesh-init")
		},
	})
}
