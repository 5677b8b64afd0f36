package ledger_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/engine/summary"
	"github.com/dropout-operator/dropout-operator/internal/ledger"
	"github.com/dropout-operator/dropout-operator/internal/storage"
	"github.com/dropout-operator/dropout-operator/internal/storage/faulty"
)

// manifest returns a run of the spec and snapshot that the two names stand for, made on the given day.
func manifest(term, spec, snapshot string, day int) *ledger.Manifest {
	id := ledger.NewID(term, ledger.Spec{Rerun: spec}, []ledger.Input{{Object: storage.Object{ETag: snapshot}}})
	return &ledger.Manifest{ID: id, Term: term, Created: time.Date(2027, 1, day, 0, 0, 0, 0, time.UTC)}
}

func filesOf(attempt string) map[string][]byte {
	return map[string][]byte{ledger.ModelFile: []byte(attempt), ledger.ListFile: []byte(attempt), ledger.ScoresFile: []byte(attempt)}
}

func commit(t *testing.T, book *ledger.Ledger, run *ledger.Manifest) *ledger.Manifest {
	t.Helper()
	return must(book.Commit(t.Context(), *run, filesOf(string(run.ID))))
}

func claim(t *testing.T, book *ledger.Ledger, owner string) (ledger.Latest, error) {
	latest, err := book.Latest(t.Context())
	if err != nil {
		return latest, err
	}
	return book.Claim(t.Context(), latest, owner, "")
}

func publish(t *testing.T, book *ledger.Ledger, owner string, run *ledger.Manifest, pinned bool) (ledger.Latest, error) {
	latest, err := claim(t, book, owner)
	if err != nil {
		return latest, err
	}
	change := ledger.Change{Run: run, Owner: owner}
	if pinned {
		change.Policy.Pin = run.ID
	}
	return book.Publish(t.Context(), latest, change)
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

func keysUnder(t *testing.T, store storage.Store, prefix string) (keys []string) {
	for _, object := range must(store.List(t.Context(), prefix)) {
		keys = append(keys, strings.TrimPrefix(object.Key, prefix))
	}
	return keys
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// A second attempt, with other bytes, runs from start to end between any two calls of the first,
// which then goes on or dies.
func TestTwoAttemptsNeverMix(t *testing.T) {
	run := manifest("2027-1", "", "", 1)
	for _, fault := range []faulty.Fault{"", faulty.Killed} {
		winners := map[string]bool{}
		for at := int64(1); ; at++ {
			store := storage.Folder(t.TempDir())
			book := ledger.New(store, "p")
			var second *ledger.Manifest
			broken := &faulty.Store{Store: store, Fault: fault, At: at, Before: func() {
				second = must(book.Commit(t.Context(), *run, filesOf("second")))
				check(book.Clear(t.Context(), run.ID))
			}}
			first, err := ledger.New(broken, "p").Commit(t.Context(), *run, filesOf("first"))
			if !broken.Struck() {
				break
			}
			if fault == "" {
				equal(t, must(first, err), second)
			}
			equal(t, must(book.Manifest(t.Context(), run.ID)), second)
			for name := range second.Files {
				winners[string(must(book.ReadFile(t.Context(), second, name)))] = true // checks the digest
			}
		}
		equal(t, winners, map[string]bool{"first": true, "second": true})
	}
}

func TestARunWithoutAManifestDoesNotExist(t *testing.T) {
	store := storage.Folder(t.TempDir())
	book := ledger.New(store, "/p//q/")
	older, newer, half := commit(t, book, manifest("b", "", "", 1)), commit(t, book, manifest("a", "", "", 2)), manifest("c", "", "", 3)
	check(store.Put(t.Context(), "p/q/runs/"+string(half.ID)+"/list.csv", nil, storage.Always))
	commit(t, ledger.New(store, "p/q/runs"), half) // another resource's, nested in ours
	equal(t, must(book.Runs(t.Context())), []*ledger.Manifest{newer, older})
	equal(t, must(book.Manifest(t.Context(), "../runs/"+older.ID)), nil)
}

func TestADamagedRunIsNotPublished(t *testing.T) {
	for name, damage := range map[string]struct{ file, content string }{
		"altered list":   {ledger.ListFile, "MARKER"},
		"missing model":  {ledger.ModelFile, ""},
		"cut manifest":   {ledger.ManifestFile, `{"run": MARKER`},
		"future format":  {ledger.ManifestFile, `{"formatVersion": 2}`},
		"renamed folder": {ledger.ManifestFile, `{"formatVersion": 1, "run": "MARKER"}`},
	} {
		store := storage.Folder(t.TempDir())
		book := ledger.New(store, "")
		id := commit(t, book, manifest("t", "", "", 1)).ID
		key := "runs/" + string(id) + "/" + damage.file
		check(store.Delete(t.Context(), key))
		if damage.content != "" {
			check(store.Put(t.Context(), key, []byte(damage.content), storage.Always))
		}
		run, err := book.Manifest(t.Context(), id)
		if err == nil {
			_, err = publish(t, book, "", run, false)
		}
		if !badinput.Is(err) || !strings.Contains(err.Error(), key) || strings.Contains(err.Error(), "MARKER") {
			t.Errorf("%s: %v", name, err)
		}
		equal(t, must(book.Latest(t.Context())).Run, "")
	}
}

func TestAPrefixHasOneOwner(t *testing.T) {
	store := storage.Folder(t.TempDir())
	book := ledger.New(store, "")
	run := commit(t, book, manifest("t", "", "", 1))
	refusesOthers := func() {
		t.Helper()
		for _, other := range []string{"", "ns/second"} {
			if _, err := publish(t, book, other, run, true); !errors.Is(err, ledger.ErrOwned) || !strings.Contains(err.Error(), "ns/first") {
				t.Errorf("%q: %v", other, err)
			}
		}
	}
	must(publish(t, book, "", run, false))
	must(claim(t, book, "ns/first"))
	refusesOthers()
	must(publish(t, book, "ns/first", run, false))
	refusesOthers()

	check(store.Delete(t.Context(), "latest.json"))
	equal(t, must(publish(t, book, "ns/second", run, false)).Owner, "ns/second")
}

func TestOfTwoRacingOwnersOneWins(t *testing.T) {
	for at := int64(1); ; at++ {
		store := storage.Folder(t.TempDir())
		book := ledger.New(store, "")
		run := commit(t, book, manifest("t", "", "", 1))
		var rivalErr error
		raced := &faulty.Store{Store: store, At: at, Before: func() { _, rivalErr = publish(t, book, "ns/rival", run, false) }}
		_, err := claim(t, ledger.New(raced, ""), "ns/first")
		if !raced.Struck() {
			return
		}
		if (err == nil) == (rivalErr == nil) {
			t.Errorf("before call %d: %v and %v", at, err, rivalErr)
		}
	}
}

func TestLatestRemembersEachTermsRun(t *testing.T) {
	book := ledger.New(storage.Folder(t.TempDir()), "")
	first, second, redone := commit(t, book, manifest("1", "", "", 1)), commit(t, book, manifest("2", "", "", 2)), commit(t, book, manifest("2", "again", "", 3))
	for _, run := range []*ledger.Manifest{first, second, redone, first} {
		must(publish(t, book, "", run, false))
	}
	latest := must(book.Latest(t.Context()))
	equal(t, latest.Run, first.ID)
	equal(t, latest.Before("3"), []ledger.Published{{Run: redone.ID, Term: "2"}, {Run: first.ID, Term: "1"}})
	equal(t, latest.Before("2"), []ledger.Published{{Run: first.ID, Term: "1"}})
	equal(t, len(latest.Before("1")), 0)
}

func TestRetentionSparesThePublishedAndThePinned(t *testing.T) {
	for at := int64(1); ; at++ {
		store := storage.Folder(t.TempDir())
		book := ledger.New(store, "")
		var runs []*ledger.Manifest
		for day := 1; day <= 4; day++ {
			runs = append(runs, commit(t, book, manifest(fmt.Sprint(day), "", "", day)))
		}
		must(publish(t, book, "", runs[0], false))
		dying := &faulty.Store{Store: store, Fault: faulty.Killed, At: at}
		_ = ledger.New(dying, "").Prune(t.Context(), 1, runs[1].ID)
		for _, run := range must(book.Runs(t.Context())) {
			must(book.ReadFile(t.Context(), run, ledger.ListFile))
		}
		check(book.Prune(t.Context(), 1, runs[1].ID))
		equal(t, must(book.Runs(t.Context())), []*ledger.Manifest{runs[3], runs[1], runs[0]})
		equal(t, len(keysUnder(t, store, "runs/")), 3*4)
		if !dying.Struck() {
			return
		}
	}
}

func TestScratch(t *testing.T) {
	store := storage.Folder(t.TempDir())
	book, ctx := ledger.New(store, ""), t.Context()
	active, abandoned := manifest("2", "", "", 1).ID, manifest("1", "", "", 1).ID
	for _, id := range []ledger.ID{active, abandoned} {
		check(book.Checkpoints(id, "v1").Save(ctx, "../group/fold 1", []byte("scores")))
	}
	check(store.Put(ctx, "scratch/not-ours/file", nil, storage.Always))
	check(book.Sweep(ctx, active))
	load := func(id ledger.ID, version string) string {
		data, found, err := book.Checkpoints(id, version).Load(ctx, "../group/fold 1")
		return fmt.Sprint(string(data), " ", found, " ", err)
	}
	equal(t, []string{load(active, "v1"), load(active, "v2"), load(abandoned, "v1")}, []string{"scores true <nil>", " false <nil>", " false <nil>"})

	equal(t, must(book.Progress(ctx, active)), ledger.Progress{})
	for index := range 2 {
		check(book.ReportProgress(ctx, active, &ledger.Shard{Index: index, Count: 2}, ledger.Progress{Stage: "tuning", Done: 1 + index, Total: 5}))
	}
	equal(t, must(book.Progress(ctx, active)), ledger.Progress{Stage: "tuning", Done: 3, Total: 5})
	check(book.ReportProgress(ctx, active, nil, ledger.Progress{Stage: "refit", Total: 1}))
	equal(t, must(book.Progress(ctx, active)), ledger.Progress{Stage: "refit", Total: 1})

	check(book.Clear(ctx, active))
	equal(t, keysUnder(t, store, "scratch/"), []string{"not-ours/file"})
}

func TestTop(t *testing.T) {
	type entry struct {
		Group string
		ID    []string
		Rank  int
		Score float64
	}
	top := func(list string, groups map[string]*summary.Selection, limit int) ([]entry, error) {
		book, run := ledger.New(storage.Folder(t.TempDir()), ""), manifest("t", "", "", 1)
		run.Groups = groups
		lines, err := book.Top(t.Context(), must(book.Commit(t.Context(), *run, map[string][]byte{ledger.ListFile: []byte("\ufeff" + list)})), limit)
		var entries []entry
		for _, line := range lines {
			entries = append(entries, entry{line.Group, line.ID, line.Rank, line.Score})
		}
		return entries, err
	}
	equal(t, must(top("\"a,b\",rank,rank,score,reasons\n001,'=x,1,0.9,\"a\nb\"\n002,y,2,0.5,\n003,z,3,0.4,\n", nil, 2)),
		[]entry{{ID: []string{"001", "=x"}, Rank: 1, Score: 0.9}, {ID: []string{"002", "y"}, Rank: 2, Score: 0.5}})
	equal(t, must(top("group,id,rank,score\n9,a,1,0.9\n9,b,2,0.8\n10,c,1,0.7\n", map[string]*summary.Selection{"9": {}, "10": {}}, 2)),
		[]entry{{Group: "9", ID: []string{"a"}, Rank: 1, Score: 0.9}, {Group: "10", ID: []string{"c"}, Rank: 1, Score: 0.7}})
	equal(t, must(top("row,rank,score\n", nil, 5)), nil)
	for _, list := range []string{"", "id,score\n", "id,rank,score\nMARKER\n", "id,rank,score\n1,MARKER,1\n"} {
		if _, err := top(list, nil, 5); !badinput.Is(err) || strings.Contains(err.Error(), "MARKER") {
			t.Errorf("%q: %v", list, err)
		}
	}
}
