package controllers

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/common/expfmt"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/dropout-operator/dropout-operator/api/v1alpha1"
	"github.com/dropout-operator/dropout-operator/internal/storage/s3test"
)

const chart = "../charts/dropout-operator"

// recorder notes each request to the API server.
type recorder struct {
	next     http.RoundTripper
	requests *transcript
}

func (r recorder) RoundTrip(request *http.Request) (*http.Response, error) {
	r.requests.add(request.Method + " " + request.URL.RequestURI())
	return r.next.RoundTrip(request)
}

// operate runs the whole operator on the real clock, with only the rights that the chart grants
// for one namespace. It returns the requests that the operator makes.
func (w *world) operate() *transcript {
	probes := freeAddress(w)
	namespace := w.selection.Namespace
	mustExecute(w, "", "helm", "install", "test", chart, "-n", namespace, "--set", "image.repository=localhost/dropout,crd.install=false,namespaces={"+namespace+"}")
	requests := new(transcript)
	config := rest.CopyConfig(cluster.Config)
	config.Impersonate.UserName = "system:serviceaccount:" + namespace + ":test-dropout-operator"
	config.Wrap(func(next http.RoundTripper) http.RoundTripper { return recorder{next, requests} })

	stopped := make(chan error)
	go func() {
		stopped <- Run(w.Context(), config, Options{Image: w.Image, Namespaces: []string{namespace}, MaxRuns: 1, PollInterval: time.Hour, MetricsAddress: "0", ProbeAddress: probes})
	}()
	w.Cleanup(func() { must(w, <-stopped) })
	eventually(w, "readiness", func() bool {
		reply, err := http.Get("http://" + probes + "/readyz")
		return err == nil && reply.Body.Close() == nil && reply.StatusCode == http.StatusOK
	})
	return requests
}

func freeAddress(tb testing.TB) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(tb, err)
	defer listener.Close()
	return listener.Addr().String()
}

func eventually(tb testing.TB, what string, holds func() bool) {
	tb.Helper()
	if wait.PollUntilContextTimeout(tb.Context(), 20*time.Millisecond, time.Minute, true, func(context.Context) (bool, error) { return holds(), nil }) != nil {
		tb.Fatalf("%s never came about\n%s", what, &logs)
	}
}

func (w *world) await(reason string) {
	w.Helper()
	eventually(w, w.selection.Name+" "+reason, func() bool {
		w.refresh()
		return w.condition(v1alpha1.ConditionReady).Reason == reason
	})
}

func scrape(tb testing.TB) string {
	families, err := metrics.Registry.Gather()
	must(tb, err)
	var text strings.Builder
	for _, family := range families {
		_, err := expfmt.MetricFamilyToText(&text, family)
		must(tb, err)
	}
	return text.String()
}

// The poll interval is an hour, so each step here is brought about by a watch.
func TestTheWholeOperator(t *testing.T) {
	t.Parallel()
	first := newWorld(t, s3test.MinIO(t))
	namespace := first.selection.Namespace
	const wrongKey = "wrong-key-zq"
	first.secret("wrong", wrongKey)
	second, denied := first.sibling("second"), first.sibling("denied")
	requests := first.operate()

	first.apply()
	first.await(v1alpha1.ReasonPending)
	second.apply()
	second.await(v1alpha1.ReasonQueued)
	second.expectUnfinished(0)
	denied.apply(func(s *v1alpha1.DropoutSelection) { s.Spec.Storage.SecretRef.Name = "wrong" })
	denied.await(v1alpha1.ReasonAccessDenied)

	first.pod(first.activeJob(), runningPod())
	first.await(v1alpha1.ReasonRunning)
	id := first.train()
	first.await(v1alpha1.ReasonPublished)
	first.expectPublished(id)
	second.await(v1alpha1.ReasonPending)
	second.crash(exited(2, "Error", "panic: "+studentMark+"1"))
	second.await(v1alpha1.ReasonJobFailed)

	var events corev1.EventList
	eventually(t, "an event for each outcome", func() bool {
		must(t, admin.List(t.Context(), &events, client.InNamespace(namespace)))
		return !slices.ContainsFunc([]string{"Normal Published", "Warning AccessDenied", "Warning JobFailed"}, func(want string) bool {
			return !slices.ContainsFunc(events.Items, func(event corev1.Event) bool { return event.Type+" "+event.Reason == want })
		})
	})
	for _, series := range []string{
		`dropout_selection_list_size{name="students",namespace=%q} 3`,
		`dropout_selection_failed_attempts{name="second",namespace=%q} 1`,
		`dropout_selection_condition{name="denied",namespace=%q,reason="AccessDenied",status="True",type="Stalled"} 1`,
	} {
		eventually(t, series, func() bool { return strings.Contains(scrape(t), fmt.Sprintf(series, namespace)) })
	}

	t.Run("no id or key leaks", func(t *testing.T) {
		visible, err := json.Marshal([]any{first.selection, second.selection, denied.selection, events, logs.String(), scrape(t)})
		must(t, err)
		if !strings.Contains(logs.String(), string(id)) || first.selection.Status.Current == nil {
			t.Fatal("the logs or the result are missing, so there is nothing to search")
		}
		for _, secret := range []string{studentMark, wrongKey, first.minio.Credentials.SecretAccessKey} {
			if strings.Contains(string(visible), secret) {
				t.Errorf("%s shows in status, events, logs or metrics", secret)
			}
		}
	})
	t.Run("a deleted resource leaves no metric, and the bucket alone", func(t *testing.T) {
		must(t, admin.Delete(t.Context(), first.selection))
		eventually(t, "the end of its series", func() bool { return !strings.Contains(scrape(t), `name="students"`) })
		if got := first.published(); got != id {
			t.Errorf("the bucket publishes %q", got)
		}
	})
	t.Run("only our Jobs and pods are cached", func(t *testing.T) {
		for request := range strings.SplitSeq(requests.String(), "\n") {
			path, query, _ := strings.Cut(request, "?")
			children := strings.HasPrefix(path, "GET") && (strings.HasSuffix(path, "/jobs") || strings.HasSuffix(path, "/pods"))
			if strings.HasSuffix(path, "/secrets") || children && !strings.Contains(query, "managed-by") {
				t.Error(request)
			}
		}
	})
}

func TestTheChartUpgradesItsCRDAndKeepsIt(t *testing.T) {
	t.Parallel()
	newNamespace(t)
	rendered := mustExecute(t, "", "helm", "template", "test", chart, "--show-only", "templates/crd.yaml", "--set", "image.repository=localhost/dropout")
	if !strings.Contains(rendered, "helm.sh/resource-policy: keep") {
		t.Error("the CRD would be deleted on uninstall")
	}
	// A client-side apply copies the whole object into an annotation, which may take 256 KiB.
	mustExecute(t, rendered, "kubectl", "apply", "--dry-run=server", "-f", "-")

	for copied, source := range map[string]string{"crd.yaml": "crd/dropout-operator.io_dropoutselections.yaml", "roles.yaml": "rbac/role.yaml"} {
		got, _ := os.ReadFile(chart + "/files/" + copied)
		want, err := os.ReadFile("../config/" + source)
		if err != nil || string(got) != string(want) {
			t.Errorf("the chart's %s is not config/%s (%v): run `make generate`", copied, source, err)
		}
	}
	if output, err := execute(t, "", "helm", "template", "test", chart, "--set", "image.repository=a,maxRun=2"); err == nil || !strings.Contains(output, "maxRun") {
		t.Errorf("a misspelt value gave %v", err)
	}
}

// With one Lease between them, the second release in a namespace would never work.
func TestEachReleaseHasItsOwnLease(t *testing.T) {
	t.Parallel()
	newNamespace(t)
	rendered := mustExecute(t, "", "helm", "template", "second", chart, "--set", "image.repository=a,monitoring.alerts=true")
	for _, want := range []string{"--lease-name=second-dropout-operator", `leader_election_master_status{name="second-dropout-operator"`} {
		if !strings.Contains(rendered, want) {
			t.Errorf("the release lacks %s", want)
		}
	}
}

func TestKustomizeInstallsARestrictedOperator(t *testing.T) {
	t.Parallel()
	newNamespace(t)
	// A pod template that breaks the namespace's Pod Security Standard draws a warning.
	mustExecute(t, "", "kubectl", "apply", "--server-side", "--warnings-as-errors", "--kustomize", "../config/default")
	for right, want := range map[string]bool{"get secrets": true, "list secrets": false, "patch dropoutselections": false} {
		args := append([]string{"auth", "can-i", "--as", "system:serviceaccount:dropout-system:dropout-operator"}, strings.Fields(right)...)
		if answer, _ := execute(t, "", "kubectl", args...); (strings.TrimSpace(answer) == "yes") != want {
			t.Errorf("may the operator %s? %s", right, answer)
		}
	}
}
