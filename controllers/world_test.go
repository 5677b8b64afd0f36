package controllers

import (
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/events"
	clocktesting "k8s.io/utils/clock/testing"
	kstatus "sigs.k8s.io/cli-utils/pkg/kstatus/status"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/dropout-operator/dropout-operator/api/v1alpha1"
	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/internal/ledger"
	"github.com/dropout-operator/dropout-operator/internal/storage"
	"github.com/dropout-operator/dropout-operator/internal/storage/s3test"
)

// How Flux reads a resource.
const (
	current    = kstatus.CurrentStatus
	inProgress = kstatus.InProgressStatus
	broken     = kstatus.FailedStatus
)

const day = 24 * time.Hour

// world is one resource in a namespace and a bucket of its own, under a clock that the test moves.
type world struct {
	testing.TB
	*reconciler
	minio     *s3test.Server
	store     *storage.S3
	time      *clocktesting.FakePassiveClock
	selection *v1alpha1.DropoutSelection
}

type edit = func(*v1alpha1.DropoutSelection)

// scenarios runs each in a world of its own, on one MinIO.
func scenarios(t *testing.T, all map[string]func(*world)) {
	t.Parallel()
	minio := s3test.MinIO(t)
	for name, scenario := range all {
		t.Run(name, func(t *testing.T) { scenario(newWorld(t, minio)) })
	}
}

// newWorld prepares a resource, which apply then creates.
func newWorld(tb testing.TB, minio *s3test.Server) *world {
	namespace := newNamespace(tb)
	connection, keys := minio.Bucket(tb)
	w := &world{
		TB: tb, minio: minio, store: s3test.Open(tb, connection, keys),
		time: clocktesting.NewFakePassiveClock(time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)),
	}
	w.reconciler = &reconciler{
		Options: Options{Image: "localhost/dropout:1", MaxRuns: 1000, PollInterval: time.Minute},
		cached:  admin, live: admin, events: &events.FakeRecorder{}, clock: w.time, open: openS3,
	}
	w.selection = &v1alpha1.DropoutSelection{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "students"},
		Spec: v1alpha1.DropoutSelectionSpec{
			Storage: v1alpha1.Storage{Endpoint: connection.Endpoint, Bucket: connection.Bucket, Region: "us-east-1", SecretRef: &v1alpha1.LocalReference{Name: "s3"}},
			Cohort:  spec.Cohort{Path: "cohort.csv", ID: []string{"id"}, Outcome: spec.Outcome{Column: "status", Dropout: []string{"left"}}},
		},
	}
	w.secret("s3", keys.SecretAccessKey)
	w.upload("cohort.csv", "first")
	return w
}

func (w *world) secret(name, secretKey string) {
	must(w, admin.Create(w.Context(), &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: w.selection.Namespace, Name: name},
		StringData: map[string]string{storage.AccessKeyIDName: w.minio.Credentials.AccessKeyID, storage.SecretAccessKeyName: secretKey},
	}))
}

func (w *world) upload(key, content string) {
	must(w, w.store.Put(w.Context(), key, []byte(content), storage.Always))
}

func (w *world) ledger() *ledger.Ledger { return ledger.New(w.store, w.selection.Prefix()) }

func (w *world) pass(d time.Duration) { w.time.SetTime(w.time.Now().Add(d)) }

func (w *world) apply(edits ...edit) {
	w.Helper()
	for _, change := range edits {
		change(w.selection)
	}
	if w.selection.UID == "" {
		must(w, admin.Create(w.Context(), w.selection))
	} else {
		must(w, admin.Update(w.Context(), w.selection))
	}
}

// sibling is another resource in the same namespace and bucket, not yet applied.
func (w *world) sibling(name string) *world {
	other := *w
	other.selection = &v1alpha1.DropoutSelection{ObjectMeta: metav1.ObjectMeta{Namespace: w.selection.Namespace, Name: name}, Spec: *w.selection.Spec.DeepCopy()}
	return &other
}

func (w *world) refresh() {
	fresh := new(v1alpha1.DropoutSelection)
	must(w, admin.Get(w.Context(), client.ObjectKeyFromObject(w.selection), fresh))
	w.selection = fresh
}

// reconcile returns the time until the next look. Faults show in status, which the tests read.
func (w *world) reconcile() time.Duration {
	result, _ := w.Reconcile(w.Context(), reconcile.Request{NamespacedName: client.ObjectKeyFromObject(w.selection)})
	w.refresh()
	return result.RequeueAfter
}

func (w *world) condition(kind string) metav1.Condition {
	if found := meta.FindStatusCondition(w.selection.Status.Conditions, kind); found != nil {
		return *found
	}
	return metav1.Condition{}
}

// expect reconciles once, and checks the reason, the message, and how Flux and Argo CD read them.
func (w *world) expect(health kstatus.Status, reason string, phrases ...string) {
	w.Helper()
	w.reconcile()
	got := w.condition(v1alpha1.ConditionReady)
	if got.Reason != reason || (got.Status == metav1.ConditionTrue) != (health == current) ||
		slices.ContainsFunc(phrases, func(phrase string) bool { return !strings.Contains(got.Message, phrase) }) {
		w.Fatalf("Ready is %s, %s: %s\nwant %s, %s with %q", got.Status, got.Reason, got.Message, health, reason, phrases)
	}
	w.expectHealth(health)
}

// published returns the run that a reader of the bucket finds, after checking that it is whole.
func (w *world) published() ledger.ID {
	w.Helper()
	latest, err := w.ledger().Latest(w.Context())
	must(w, err)
	if latest.Run == "" {
		return ""
	}
	run, err := w.ledger().Manifest(w.Context(), latest.Run)
	if run == nil {
		w.Fatalf("latest.json names %s, which has no manifest: %v", latest.Run, err)
		return ""
	}
	for name := range run.Files {
		_, err := w.ledger().ReadFile(w.Context(), run, name)
		must(w, err)
	}
	return latest.Run
}

func (w *world) expectPublished(want ledger.ID) {
	w.Helper()
	if inBucket, inStatus := w.published(), currentRun(w.selection.Status); inBucket != want || inStatus != string(want) {
		w.Fatalf("the bucket publishes %q and status %q, want %q", inBucket, inStatus, want)
	}
}

func (w *world) expectUpToDate(status metav1.ConditionStatus, reason string) {
	w.Helper()
	if got := w.condition(v1alpha1.ConditionUpToDate); got.Status != status || got.Reason != reason {
		w.Fatalf("UpToDate is %s, %s; want %s, %s", got.Status, got.Reason, status, reason)
	}
}

// run sees the run that is due through to its publication.
func (w *world) run(changes ...func(*result)) ledger.ID {
	w.Helper()
	w.expect(inProgress, v1alpha1.ReasonPending)
	id := w.train(changes...)
	w.expect(current, v1alpha1.ReasonPublished)
	w.expectPublished(id)
	return id
}

func cron(expression string) edit {
	return func(s *v1alpha1.DropoutSelection) { s.Spec.Schedule = &v1alpha1.Schedule{Cron: expression} }
}

func seed(value int64) edit {
	return func(s *v1alpha1.DropoutSelection) { s.Spec.Selection.Seed = value }
}

func pin(run ledger.ID) edit {
	return func(s *v1alpha1.DropoutSelection) { s.Spec.Publish.Pin = v1alpha1.RunID(run) }
}

func suspend(on bool) edit { return func(s *v1alpha1.DropoutSelection) { s.Spec.Suspend = on } }

func rerun(value string) edit {
	return func(s *v1alpha1.DropoutSelection) {
		metav1.SetMetaDataAnnotation(&s.ObjectMeta, v1alpha1.RerunAnnotation, value)
	}
}
