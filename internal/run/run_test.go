package run_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/internal/dispatch"
	"github.com/dropout-operator/dropout-operator/internal/ledger"
	"github.com/dropout-operator/dropout-operator/internal/run"
	"github.com/dropout-operator/dropout-operator/internal/snapshot"
	"github.com/dropout-operator/dropout-operator/internal/storage"
	"github.com/dropout-operator/dropout-operator/internal/storage/faulty"
	"github.com/dropout-operator/dropout-operator/internal/synthetic"
)

var quick = spec.Selection{Learners: []string{"naive-bayes"}, Samplers: []string{"none"}, Grids: map[string]spec.Grid{"naive-bayes": {"laplace": {1}}}}

// world is a bucket with a snapshot at <term>/cohort.csv.
type world struct {
	*testing.T
	store storage.Store
	spec  ledger.Spec
}

func newWorld(t *testing.T) *world {
	_, cohort := synthetic.Flat(1, 4, 0)
	cohort.Path = "{term}/cohort.csv"
	return &world{t, storage.Folder(t.TempDir()), ledger.Spec{Cohort: cohort, Selection: quick}}
}

func (w *world) put(key string, data []byte) {
	check(w.store.Put(w.Context(), key, data, storage.Always))
}

func (w *world) upload(term string, seed uint64) {
	files, _ := synthetic.Flat(600, 4, seed)
	w.put(term+"/cohort.csv", files["cohort.csv"])
}

func (w *world) ledger() *ledger.Ledger { return ledger.New(w.store, "out") }

func (w *world) local(store storage.Store, term string) (run.Result, error) {
	return run.Local(w.Context(), run.Request{Source: store, Ledger: ledger.New(store, "out"), Term: term, Spec: w.spec})
}

func (w *world) order(term string) dispatch.Order {
	inputs := must(snapshot.Resolve(w.Context(), w.store, w.spec.Cohort, term))
	return dispatch.Order{Prefix: "out", ID: ledger.NewID(term, w.spec, inputs), Term: term, Spec: w.spec, Inputs: inputs}
}

func (w *world) job(store storage.Store, order dispatch.Order, shard *ledger.Shard) error {
	return run.Job(w.Context(), store, order, shard, slog.New(slog.DiscardHandler))
}

func (w *world) publish(owner string, manifest *ledger.Manifest) {
	must(w.ledger().Publish(w.Context(), must(w.ledger().Latest(w.Context())), ledger.Change{Run: manifest, Owner: owner}))
}

// published reads the published run as a consumer would, checking every file.
func (w *world) published() *ledger.Manifest {
	manifest := must(w.ledger().Manifest(w.Context(), must(w.ledger().Latest(w.Context())).Run))
	check(w.ledger().Verify(w.Context(), manifest))
	return manifest
}

func (w *world) count(prefix string) int { return len(must(w.store.List(w.Context(), prefix))) }

func (w *world) copy() *world {
	other := &world{w.T, storage.Folder(w.TempDir()), w.spec}
	for _, object := range must(w.store.List(w.Context(), "")) {
		other.put(object.Key, must(storage.ReadAll(w.Context(), w.store, object, object.Size)))
	}
	return other
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func equal[T any](t testing.TB, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestEveryStorageCallOfARunCanFail(t *testing.T) {
	start := newWorld(t)
	start.upload("1", 1)
	start.upload("2", 2)
	old := must(start.local(start.store, "1")).Manifest
	clean := start.copy()
	want := must(clean.local(clean.store, "2")).Manifest
	for _, fault := range faulty.Faults {
		t.Run(string(fault), func(t *testing.T) {
			t.Parallel()
			for at := int64(1); ; at++ {
				w := (&world{t, start.store, start.spec}).copy()
				broken := &faulty.Store{Store: w.store, Fault: fault, At: at}
				_, err := w.local(broken, "2")
				if !broken.Struck() {
					t.Logf("broke each of %d calls", at-1)
					break
				}
				if badinput.Is(err) {
					t.Errorf("call %d: a passing fault would not be retried: %v", at, err)
				}
				if seen := w.published().ID; seen != want.ID && (seen != old.ID || err == nil) {
					t.Errorf("call %d: a reader sees %s after error %v", at, seen, err)
				}

				must(w.local(w.store, "2"))
				equal(t, w.published().Files, want.Files)
				equal(t, []int{len(must(w.ledger().Runs(t.Context()))), w.count("out/scratch/")}, []int{2, 0})
			}
		})
	}
}

// taskLog counts the writes of each checkpoint.
type taskLog struct {
	storage.Store
	mu     sync.Mutex
	writes map[string]int
	// diesAfter is the number of checkpoints after which no more can be written, or 0.
	diesAfter int
}

func (l *taskLog) Put(ctx context.Context, key string, data []byte, condition storage.Condition) error {
	if strings.Contains(key, "/tasks/") {
		l.mu.Lock()
		defer l.mu.Unlock()
		if l.diesAfter > 0 && len(l.writes) >= l.diesAfter {
			return faulty.ErrInjected
		}
		l.writes[key]++
	}
	return l.Store.Put(ctx, key, data, condition)
}

func TestShardsAndRetriesDoEachTaskOnceAndGiveTheSameBytes(t *testing.T) {
	w := newWorld(t)
	w.spec.Selection.Samplers = []string{"none", "smote"}
	w.upload("1", 1)
	alone := w.copy()
	want := must(alone.local(alone.store, "1")).Manifest

	order, log := w.order("1"), &taskLog{Store: w.store, writes: map[string]int{}, diesAfter: 1}
	if err := w.job(log, order, &ledger.Shard{Index: 0, Count: 3}); !errors.Is(err, faulty.ErrInjected) {
		t.Fatalf("the evicted shard: %v", err)
	}
	log.diesAfter = 0
	for index := range 3 {
		check(w.job(log, order, &ledger.Shard{Index: index, Count: 3}))
	}
	progress := must(w.ledger().Progress(t.Context(), order.ID))
	equal(t, []int{progress.Done, progress.Total, len(log.writes), w.count("out/runs/")}, []int{10, 10, 10, 0})

	check(w.job(log, order, nil))
	equal(t, must(w.ledger().Manifest(t.Context(), order.ID)).Files, want.Files)
	for key, writes := range log.writes {
		if writes != 1 {
			t.Errorf("%s was written %d times", key, writes)
		}
	}
	equal(t, w.count("out/scratch/"), 0)
	equal(t, must(w.ledger().Latest(t.Context())).Run, "")

	check(w.store.Delete(t.Context(), "1/cohort.csv"))
	check(w.job(w.store, order, nil)) // a finished run needs no snapshot
}

func TestLocalRunsOnTheFilesAsTheyAreNow(t *testing.T) {
	w := newWorld(t)
	w.upload("1", 1)
	first, again := must(w.local(w.store, "1")), must(w.local(w.store, "1"))
	w.upload("1", 2)
	changed := must(w.local(w.store, "1"))
	equal(t, w.published().ID, changed.Manifest.ID)
	w.upload("1", 1)
	restored := must(w.local(w.store, "1"))
	equal(t, []bool{first.Reused, again.Reused, changed.Reused, restored.Reused}, []bool{false, true, false, true})
	equal(t, w.published(), first.Manifest)
	equal(t, first.Manifest.Inputs[0].SHA256, must(w.store.Stat(t.Context(), "1/cohort.csv")).ETag)

	w.put("out/runs/"+string(first.Manifest.ID)+"/"+ledger.ListFile, []byte("edited"))
	if _, err := w.local(w.store, "1"); !errors.Is(err, ledger.ErrDamaged) {
		t.Errorf("an edited list was passed off as the run's: %v", err)
	}
}

func TestLocalLeavesTheListAloneWhenHeldOrOwned(t *testing.T) {
	w := newWorld(t)
	w.upload("1", 1)
	w.upload("2", 2)
	good := must(w.local(w.store, "1")).Manifest
	held := must(run.Local(t.Context(), run.Request{
		Source: w.store, Ledger: w.ledger(), Term: "2", Spec: w.spec, Policy: ledger.Policy{Gates: ledger.Gates{MinListSize: 1000}},
	}))
	equal(t, len(held.Holds), 1)
	equal(t, w.published().ID, good.ID)

	w.publish("ns/name", good)
	w.upload("3", 3)
	before := w.count("out/")
	if _, err := w.local(w.store, "3"); !errors.Is(err, ledger.ErrOwned) || w.count("out/") != before {
		t.Errorf("in a resource's prefix: %v", err)
	}
}

func TestLocalPublishesAHeldRunOnlyWhileItIsPinned(t *testing.T) {
	w := newWorld(t)
	var before ledger.ID
	for term := range 2 {
		name := fmt.Sprint(term)
		w.upload(name, uint64(term))
		publishedWith := func(policy ledger.Policy) ledger.ID {
			must(run.Local(t.Context(), run.Request{Source: w.store, Ledger: w.ledger(), Term: name, Spec: w.spec, Policy: policy}))
			return must(w.ledger().Latest(t.Context())).Run
		}
		held := w.order(name).ID
		equal(t, publishedWith(ledger.Policy{ManualApproval: true, Pin: held}), held)
		equal(t, publishedWith(ledger.Policy{ManualApproval: true}), before)
		equal(t, len(must(w.ledger().Latest(t.Context())).Terms), term)
		before = publishedWith(ledger.Policy{})
	}
}

func TestLocalKeepsAPassingRunWhenItsPinGoes(t *testing.T) {
	w := newWorld(t)
	w.upload("1", 1)
	w.upload("2", 2)
	pinned := w.order("1").ID
	for term, policy := range []ledger.Policy{{Pin: pinned}, {ManualApproval: true, Approved: []ledger.ID{pinned}}} {
		must(run.Local(t.Context(), run.Request{Source: w.store, Ledger: w.ledger(), Term: fmt.Sprint(term + 1), Spec: w.spec, Policy: policy}))
		equal(t, must(w.ledger().Latest(t.Context())).Run, pinned)
	}
}

func TestAJobReadsOnlyWhatItsRunWasNamedFor(t *testing.T) {
	w := newWorld(t)
	w.upload("1", 1)
	order := w.order("1")
	w.upload("1", 2)
	equal(t, dispatch.FailureOf(w.job(w.store, order, nil)).Kind, dispatch.InputChanged)
	equal(t, w.count("out/runs/"), 0)
}

func TestTheReportNamesWhatThePolicyHolds(t *testing.T) {
	w := newWorld(t)
	w.upload("1", 1)
	w.upload("2", 2)
	order := w.order("1")
	order.Policy.Gates.MinListSize = 1000
	check(w.job(w.store, must(dispatch.DecodeOrder(must(order.Encode()))), nil))
	must(run.Local(t.Context(), run.Request{Source: w.store, Ledger: w.ledger(), Term: "2", Spec: w.spec, Policy: order.Policy}))
	var named []bool
	for _, held := range must(w.ledger().Runs(t.Context())) {
		named = append(named, strings.Contains(string(must(w.ledger().ReadFile(t.Context(), held, ledger.ReportFile))), "below the gate of 1000"))
		equal(t, len(held.Holds()), 0)
	}
	equal(t, named, []bool{true, true})
}
