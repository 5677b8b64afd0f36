//go:build e2e

package e2e

import (
	"bytes"
	"slices"
	"testing"
	"time"

	"github.com/dropout-operator/dropout-operator/api/v1alpha1"
	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/internal/ledger"
	"github.com/dropout-operator/dropout-operator/internal/storage"
	"github.com/dropout-operator/dropout-operator/internal/synthetic"
)

func TestThreeListsInOneTermAndOneRunAfterAnOutage(t *testing.T) {
	t.Parallel()
	s := newScenario(t, "refresh")
	files, cohort := synthetic.Campus(2000, 1)
	s.selection.Spec.Cohort, s.selection.Spec.Selection = cohort, spec.Selection{Learners: []string{"lasso"}, Capacity: "10%"}
	s.selection.Spec.Schedule = &v1alpha1.Schedule{Refresh: "* * * * *", Terms: []v1alpha1.Term{{Name: "autumn", At: "2024-09-01"}}}
	for name, content := range files {
		if name != "activity.csv" {
			check(s.bucket.Put(t.Context(), name, content, storage.Always))
		}
	}
	export := func(last spec.Date) {
		lines := slices.Collect(bytes.Lines(files["activity.csv"]))
		known := slices.DeleteFunc(lines[1:], func(line []byte) bool { return spec.Date(bytes.Split(line, []byte(","))[1]) > last })
		check(s.bucket.Put(t.Context(), "activity.csv", slices.Concat(lines[:1+len(known)]...), storage.Always))
	}
	book := ledger.New(s.bucket, s.selection.Prefix())
	var lists []*ledger.Manifest
	awaitList := func(on spec.Date) {
		status := s.awaitStatus(func(status v1alpha1.DropoutSelectionStatus) bool {
			return status.Current != nil && !slices.ContainsFunc(lists, func(run *ledger.Manifest) bool { return string(run.ID) == status.Current.Run })
		})
		run := must(book.Manifest(t.Context(), ledger.ID(status.Current.Run)))
		s.equal([]any{run.Term, run.Cohort.On, run.Changes != nil}, []any{"autumn", on, len(lists) > 0})
		if len(lists) > 0 {
			s.equal(run.Changes.Since, string(lists[len(lists)-1].ID))
			must(book.ReadFile(t.Context(), run, "changes.csv"))
		}
		lists = append(lists, run)
	}

	export("2024-09-15")
	s.apply()
	awaitList("2024-09-15")

	t.Log("the next refresh waits for a newer export")
	s.await(v1alpha1.ConditionReady, v1alpha1.ReasonWaitingForSnapshot)
	export("2024-09-29")
	awaitList("2024-09-29")

	t.Log("the bucket is out of reach for two refresh times")
	s.link.setCut(true)
	export("2024-10-13")
	back := time.Now().Truncate(time.Minute).Add(2 * time.Minute)
	time.Sleep(time.Until(back))
	s.link.setCut(false)
	awaitList("2024-10-13")
	if asked := lists[2].Spec.Refresh; asked.Before(back) {
		t.Errorf("the third list is for the refresh of %v, which was past at %v", asked, back)
	}
	s.equal([]int{len(must(book.Runs(t.Context()))), len(must(book.Latest(t.Context())).Log)}, []int{3, 3})
}
