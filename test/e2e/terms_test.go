//go:build e2e

package e2e

import (
	"os"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/dropout-operator/dropout-operator/api/v1alpha1"
	"github.com/dropout-operator/dropout-operator/internal/ledger"
)

// It runs alone, before the parallel tests, since it upgrades the operator that they share.
func TestTermsHoldApprovalRollbackAndUpgrade(t *testing.T) {
	s := newScenario(t, "terms")
	spec := &s.selection.Spec
	spec.Cohort.Path, spec.Schedule = "snapshots/{term}.csv", &v1alpha1.Schedule{TimeZone: "Asia/Seoul"}
	begin := func(term string, in time.Duration) {
		at := time.Now().Add(in).In(must(time.LoadLocation(spec.Schedule.TimeZone)))
		spec.Schedule.Terms = append(spec.Schedule.Terms, v1alpha1.Term{Name: term, At: at.Format("2006-01-02T15:04:05")})
		s.apply()
	}
	awaitTerm := func(term string) {
		s.awaitStatus(func(status v1alpha1.DropoutSelectionStatus) bool {
			return status.Term != nil && status.Term.Name == term
		})
	}

	s.upload("snapshots/spring.csv", 1)
	begin("spring", -time.Hour)
	spring := s.ready(v1alpha1.ReasonPublished)

	t.Log("the next term begins by the clock, and its snapshot is late")
	begin("autumn", 3*time.Second)
	s.equal(s.ready(v1alpha1.ReasonWaitingForSnapshot).ID, spring.ID)
	s.upload("snapshots/autumn.csv", 2)
	autumn := s.ready(v1alpha1.ReasonPublished)
	s.equal([]any{spring.Term, autumn.Term, autumn.Earlier}, []any{"spring", "autumn", []ledger.ID{spring.ID}})

	t.Log("a gate holds the third term's run")
	s.upload("snapshots/winter.csv", 3)
	spec.Publish.Gates.MaxListSize = 1
	begin("winter", 0)
	awaitTerm("winter")
	s.equal(s.ready(v1alpha1.ReasonHeld).ID, autumn.ID)
	status := s.await(v1alpha1.ConditionReady, v1alpha1.ReasonHeld)
	s.equal(meta.IsStatusConditionFalse(status.Conditions, v1alpha1.ConditionUpToDate), true)
	winter, trained := status.Held.Run, s.link.work()

	t.Log("it is approved")
	spec.Publish.Approved = []v1alpha1.RunID{v1alpha1.RunID(winter)}
	s.apply()
	s.equal(string(s.ready(v1alpha1.ReasonPublished).ID), winter)

	t.Log("a pin rolls it back")
	spec.Publish.Pin = v1alpha1.RunID(autumn.ID)
	s.apply()
	s.equal(s.ready(v1alpha1.ReasonPinOutdated), autumn)

	t.Log("the operator is upgraded, and the pin is removed")
	pods := func() string { return must(kubectl("get", "pods", "--namespace", operatorNamespace, "--output=name")) }
	old := strings.TrimSpace(pods())
	must(helm("upgrade", os.Getenv("E2E_CHART"), "--reuse-values", "--set", "maxRuns=21"))
	must(kubectl("wait", "--for=delete", old, "--namespace", operatorNamespace, "--timeout", patience.String()))
	spec.Publish.Pin = ""
	s.apply()
	s.equal(string(s.ready(v1alpha1.ReasonPublished).ID), winter)
	s.equal([]any{s.link.work(), trained.Downloads}, []any{trained, 3})
}
