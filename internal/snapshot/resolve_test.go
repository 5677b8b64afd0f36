package snapshot_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/internal/snapshot"
	"github.com/dropout-operator/dropout-operator/internal/storage"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestResolve(t *testing.T) {
	store := storage.Folder(t.TempDir())
	for _, key := range []string{"t/1/part-1", "t/1/x=1/part-0", "t/1/_SUCCESS", "t/1/.part-1.crc", "t/1/_temporary/part-9", "t/1/~$part-1", "t/2/_SUCCESS", "students.csv"} {
		must(0, store.Put(t.Context(), key, []byte(key), storage.Always))
	}
	cohort := spec.Cohort{Path: "t/{term}/", Roster: "students.csv", History: &spec.History{Students: "students.csv"}}
	var got []string
	for _, input := range must(snapshot.Resolve(t.Context(), store, cohort, "1")) {
		got = append(got, input.Path+" "+input.Key)
		equal(t, input.Object, must(store.Stat(t.Context(), input.Key)))
	}
	equal(t, got, []string{"t/{term}/ t/1/part-1", "t/{term}/ t/1/x=1/part-0", "students.csv students.csv"})
	for term, late := range map[string]bool{"2": true, "3": true, "": false} {
		if _, err := snapshot.Resolve(t.Context(), store, cohort, term); !badinput.Is(err) || errors.Is(err, storage.ErrNotFound) != late {
			t.Errorf("term %q: %v", term, err)
		}
	}
	cohort.History.Students = "late.csv"
	if _, err := snapshot.Resolve(t.Context(), store, cohort, "1"); !strings.Contains(fmt.Sprint(err), "cohort.history.students") {
		t.Errorf("the field is not named: %v", err)
	}
}

func TestADeltaTableIsRefused(t *testing.T) {
	store := storage.Folder(t.TempDir())
	for _, key := range []string{"t/part-0.parquet", "t/part-1.parquet", "t/_delta_log/0.json"} {
		must(0, store.Put(t.Context(), key, []byte(key), storage.Always))
	}
	_, err := snapshot.Resolve(t.Context(), store, spec.Cohort{Path: "t/"}, "")
	if !badinput.Is(err) || errors.Is(err, storage.ErrNotFound) || !strings.Contains(err.Error(), "t/ is a Delta table") {
		t.Errorf("got %v", err)
	}
}
