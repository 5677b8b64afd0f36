package ledger_test

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/dropout-operator/dropout-operator/internal/ledger"
	"github.com/dropout-operator/dropout-operator/internal/storage"
	"github.com/dropout-operator/dropout-operator/internal/storage/faulty"
)

func reasons(log ledger.Log) (reasons []ledger.Reason) {
	for _, line := range log {
		reasons = append(reasons, line.Reason)
	}
	return reasons
}

func view(t *testing.T, store storage.Store) (latest ledger.Latest) {
	check(json.Unmarshal(must(storage.ReadAll(t.Context(), store, storage.Object{Key: "latest.json"}, 1<<20)), &latest))
	return latest
}

func TestTheLogSaysWhyAndOutlivesLatestJSON(t *testing.T) {
	store := storage.Folder(t.TempDir())
	book := ledger.New(store, "")
	first, second := commit(t, book, manifest("1", "", "", 1)), commit(t, book, held(manifest("2", "", "", 2)))
	must(publish(t, book, "", first, false))
	for range 2 {
		must(publish(t, book, "", second, false))
	}
	must(publish(t, book, "", first, true))
	check(store.Delete(t.Context(), "latest.json"))
	latest := must(publish(t, book, "", second, false))
	equal(t, reasons(latest.Log), []ledger.Reason{ledger.Passed, ledger.Approved, ledger.Pinned, ledger.Withdrawn})
	equal(t, view(t, store).Terms, []ledger.Published{second.Published(), first.Published()})
}

// interrupted lets another writer in after it has looked at an object, and before it reads it.
type interrupted struct {
	storage.Store
	key   string
	write func()
}

func (s interrupted) Open(ctx context.Context, object storage.Object) (io.ReadCloser, error) {
	if object.Key == s.key {
		s.write()
	}
	return s.Store.Open(ctx, object)
}

func TestAReaderIsNotUpsetByAPublication(t *testing.T) {
	for _, key := range []string{"latest.json", "publications.jsonl"} {
		store := storage.Folder(t.TempDir())
		book := ledger.New(store, "")
		first, second := commit(t, book, manifest("1", "", "", 1)), commit(t, book, manifest("2", "", "", 2))
		must(publish(t, book, "", first, false))
		reader := ledger.New(interrupted{store, key, func() { must(publish(t, book, "", second, false)) }}, "")
		equal(t, must(reader.Latest(t.Context())).Run, second.ID)
	}
}

func TestADyingWriterLogsAPublicationOnce(t *testing.T) {
	for _, fault := range faulty.Faults {
		for at := int64(1); ; at++ {
			store := storage.Folder(t.TempDir())
			book, broken := ledger.New(store, ""), &faulty.Store{Store: store, Fault: fault, At: at}
			run := commit(t, book, manifest("1", "", "", 1))
			_, _ = publish(t, ledger.New(broken, ""), "ns/name", run, false)
			equal(t, len(must(publish(t, book, "ns/name", run, false)).Log), 1)
			equal(t, view(t, store).Run, run.ID)
			if !broken.Struck() {
				break
			}
		}
	}
}

func TestADecisionOnAnOutdatedLogIsRefused(t *testing.T) {
	book := ledger.New(storage.Folder(t.TempDir()), "")
	older, newer := commit(t, book, manifest("1", "", "", 1)), commit(t, book, manifest("2", "", "", 2))
	outdated := must(claim(t, book, ""))
	must(publish(t, book, "", newer, false))
	_, err := book.Publish(t.Context(), outdated, ledger.Change{Run: older})
	equal(t, errors.Is(err, storage.ErrConflict), true)
	equal(t, must(book.Latest(t.Context())).Run, newer.ID)
}

func TestALatestJSONWithoutALogIsImportedWhole(t *testing.T) {
	type terms = []ledger.Published
	runs := []*ledger.Manifest{manifest("1", "", "", 1), manifest("2", "", "", 2), manifest("2", "again", "", 3)}
	first, second, redone := runs[0].Published(), runs[1].Published(), runs[2].Published()
	pruned := ledger.Published{Run: manifest("", "", "", 1).ID, Term: "2020-1"}
	for name, stored := range map[string]ledger.Latest{
		"terms":                  {Published: second, Terms: terms{second, first, pruned}},
		"moved back":             {Published: first, Terms: terms{second, first}},
		"pinned to an old term":  {Published: first, Pinned: true, BeforePin: second, Terms: terms{second, first}},
		"pinned within its term": {Published: second, Pinned: true, BeforePin: redone, Terms: terms{second, first}},
		"pinned from the start":  {Published: first, Pinned: true, Terms: terms{first}},
	} {
		t.Run(name, func(t *testing.T) {
			store := storage.Folder(t.TempDir())
			book := ledger.New(store, "")
			for _, run := range runs {
				commit(t, book, run)
			}
			check(store.Put(t.Context(), "latest.json", must(json.Marshal(stored)), storage.Always))
			must(publish(t, book, "", must(book.Manifest(t.Context(), stored.Run)), stored.Pinned))
			check(store.Delete(t.Context(), "latest.json"))
			equal(t, string(must(json.Marshal(must(book.Latest(t.Context()))))), string(must(json.Marshal(stored))))
		})
	}
}

func TestADamagedLogIsNamedAndNotQuoted(t *testing.T) {
	for _, text := range []string{`{"reason":"passed"}}`, `{"run":"MARKER"}`, "MARKER", `{"reason":"passed","run":"MARK`} {
		store := storage.Folder(t.TempDir())
		check(store.Put(t.Context(), "publications.jsonl", []byte(text), storage.Always))
		_, err := ledger.New(store, "").Latest(t.Context())
		if !errors.Is(err, ledger.ErrDamaged) || !strings.Contains(err.Error(), "publications.jsonl") || strings.Contains(err.Error(), "MARK") {
			t.Errorf("%q: %v", text, err)
		}
	}
}
