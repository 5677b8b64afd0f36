package controllers

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/http/httpproxy"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/dropout-operator/dropout-operator/api/v1alpha1"
	"github.com/dropout-operator/dropout-operator/internal/resource"
)

func parseJob(tb testing.TB, text string) v1alpha1.Job {
	job, err := resource.ParseJob(text)
	must(tb, err)
	return job
}

func TestEveryFieldOfAJobTakesADefault(t *testing.T) {
	t.Parallel()
	defaults := parseJob(t, `{shards: 2, resources: {limits: {cpu: 1}}, deadline: 1h, pendingDeadline: 1m, labels: {a: b}, annotations: {a: b},
		nodeSelector: {a: b}, tolerations: [{key: a}], affinity: {}, priorityClassName: low, imagePullSecrets: [{name: a}]}`)
	for field, value := range reflect.ValueOf(withDefaults(v1alpha1.Job{}, defaults)).Fields() {
		if value.IsZero() || value.Kind() == reflect.Map && value.Len() == 0 {
			t.Errorf("%s has no default", field.Name)
		}
	}
}

func TestWhatAnInstallGivesItsJobs(t *testing.T) {
	scenarios(t, map[string]func(*world){
		"a resource overrides the defaults, which are not written to it": func(w *world) {
			w.JobDefaults = parseJob(w, "{nodeSelector: {pool: batch, arch: amd64}, tolerations: [{key: batch}], resources: {limits: {memory: 1Gi}}}")
			w.apply(func(s *v1alpha1.DropoutSelection) {
				s.Spec.Job = parseJob(w, "{nodeSelector: {pool: large}, resources: {requests: {memory: 8Gi}}}")
			})
			w.reconcile()
			pod := w.activeJob().Spec.Template.Spec
			if !maps.Equal(pod.NodeSelector, map[string]string{"pool": "large", "arch": "amd64"}) || len(pod.Tolerations) != 1 ||
				len(pod.Containers[0].Resources.Limits) > 0 || w.selection.Generation != 1 {
				w.Errorf("generation %d has the pod %+v", w.selection.Generation, pod)
			}
		},
		"the proxy is passed on, but not its password": func(w *world) {
			w.JobProxy = httpproxy.Config{HTTPSProxy: "http://jobs:hunter2@proxy.example.edu", NoProxy: ".svc"}
			w.apply()
			w.reconcile()
			created := w.activeJob()
			text, err := yaml.Marshal(created)
			must(w, err)
			if strings.Contains(string(text), "hunter2") || !strings.Contains(string(text), proxySecret) ||
				!slices.Contains(created.Spec.Template.Spec.Containers[0].Env, corev1.EnvVar{Name: "NO_PROXY", Value: ".svc"}) {
				w.Errorf("the Job is\n%s", text)
			}
		},
	})
}
