package controllers

import (
	"fmt"
	"strings"
	"testing"

	"github.com/dropout-operator/dropout-operator/api/v1alpha1"
	"github.com/dropout-operator/dropout-operator/internal/rights"
	"github.com/dropout-operator/dropout-operator/internal/storage"
)

func TestErasureAndThePublishedFolder(t *testing.T) {
	publishedList := func(w *world) string {
		list, err := storage.ReadAll(w.Context(), w.store, storage.Object{Key: w.selection.Prefix() + "/published/list.csv"}, 1<<20)
		must(w, err)
		return string(list)
	}
	scenarios(t, map[string]func(*world){
		"an erased student leaves status, and the run can be pinned": func(w *world) {
			w.apply(showIDs(true))
			first, marker := w.run(listOf(2)), studentMark+"1"
			if !strings.Contains(fmt.Sprint(*w.selection.Status.Current), marker) {
				w.Fatal("status holds no id to erase")
			}
			_, err := rights.Erase(w.Context(), w.ledger(), []string{"id"}, []string{marker}, w.time.Now())
			must(w, err)
			w.expect(current, v1alpha1.ReasonPublished)
			if now := w.selection.Status.Current; strings.Contains(fmt.Sprint(*now)+publishedList(w), marker) || len(now.List.Entries) != 1 {
				w.Errorf("status holds %+v", now.List.Entries)
			}

			w.apply(seed(1))
			if second := w.run(listOf(2)); !strings.Contains(publishedList(w), string(second)) {
				w.Errorf("the published folder holds %s", publishedList(w))
			}
			w.apply(pin(first))
			w.expect(current, v1alpha1.ReasonPinned)
			if list := publishedList(w); !strings.Contains(list, string(first)) || strings.Contains(list, marker) {
				w.Errorf("under the pin, the published folder holds %s", list)
			}
		},
	})
}
