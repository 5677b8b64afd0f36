package controllers

import (
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/dropout-operator/dropout-operator/api/v1alpha1"
)

func TestMistakesAtTheDoor(t *testing.T) {
	mistype := func(s *v1alpha1.DropoutSelection) { s.Spec.Cohort.Path = "cohrot.csv" }
	scenarios(t, map[string]func(*world){
		"a dry run refuses them, in a new resource and in an edit": func(w *world) {
			w.apply()
			w.run()
			for phrase, mistake := range map[string]edit{
				"five fields":     cron("banana"),
				`"gbdt-leafwise"`: func(s *v1alpha1.DropoutSelection) { s.Spec.Selection.Learners = []string{"xgboost"} },
				"IANA": func(s *v1alpha1.DropoutSelection) {
					s.Spec.Schedule = &v1alpha1.Schedule{Cron: "@daily", TimeZone: "Asia/Soul"}
				},
			} {
				created, edited := w.sibling("new").selection, w.selection.DeepCopy()
				mistake(created)
				mistake(edited)
				for _, err := range []error{admin.Create(w.Context(), created, client.DryRunAll), admin.Update(w.Context(), edited, client.DryRunAll)} {
					if err == nil || !strings.Contains(err.Error(), phrase) {
						w.Errorf("got %v, want a refusal with %s", err, phrase)
					}
				}
			}
		},
		"a stored resource with such a mistake can be reported on, edited and repaired": func(w *world) {
			// Only a resource that is known to be invalid can come by the mistake now.
			w.apply(func(s *v1alpha1.DropoutSelection) { s.Spec.Selection.Capacity = "200%" })
			w.expect(broken, v1alpha1.ReasonInvalidSpec)
			w.apply(cron("banana"), func(s *v1alpha1.DropoutSelection) { s.Spec.Selection.Capacity = "" })
			w.expect(broken, v1alpha1.ReasonInvalidSpec, "banana")
			w.apply(suspend(true), func(s *v1alpha1.DropoutSelection) { metav1.SetMetaDataLabel(&s.ObjectMeta, "team", "registrar") })
			w.expect(broken, v1alpha1.ReasonInvalidSpec, "banana")
			w.apply(cron("@daily"), suspend(false))
			w.run()
		},
		"a missing file stalls a resource that has no schedule, until it is there": func(w *world) {
			w.apply(mistype)
			w.expect(broken, v1alpha1.ReasonSnapshotNotFound, "cohrot.csv", "correct cohort.path")
			w.upload("cohrot.csv", "first")
			w.run()
		},
		"a marker or a schedule says that the file is awaited": func(w *world) {
			w.apply(mistype, func(s *v1alpha1.DropoutSelection) { s.Spec.Snapshot.Marker = "_SUCCESS" })
			w.expect(current, v1alpha1.ReasonWaitingForSnapshot, "_SUCCESS")
			w.apply(cron("@daily"), func(s *v1alpha1.DropoutSelection) { s.Spec.Snapshot.Marker = "" })
			w.expect(current, v1alpha1.ReasonWaitingForSnapshot, "cohrot.csv")
		},
	})
}
