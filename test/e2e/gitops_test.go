//go:build e2e

package e2e

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/dropout-operator/dropout-operator/api/v1alpha1"
	"github.com/dropout-operator/dropout-operator/internal/ledger"
)

// The folder of the two units that a deployer applies, and their names in the examples.
const (
	unitsFolder    = "cluster"
	operatorUnit   = "dropout-operator"
	selectionsUnit = "dropout-selections"
)

const crdName = "crd/dropoutselections.dropout-operator.io"

// health is in Argo CD's words.
type health string

const (
	healthy     health = "Healthy"
	progressing health = "Progressing"
	degraded    health = "Degraded"
)

// deployer is Argo CD or Flux, running and following unitsFolder.
type deployer struct {
	// operator and selections are the manifests of the units, from the examples.
	operator, selections string
	// crd is the file from which the operator's unit takes the CRD.
	crd string
	// notify does what a push webhook would, and fails until the deployer has seen the commit.
	notify func(commit string) error
	// units lists the names of the units in the cluster.
	units func() string
	// health fails until a unit has applied the commit.
	health func(unit, commit string) (health, error)
}

// gitOps is a scenario in which nothing but commits changes the operator and the resource.
type gitOps struct {
	*scenario
	deployer
	repository *repository
}

// newGitOps leaves the cluster with no trace of the operator until the test ends, so the test must run alone.
func newGitOps(t *testing.T, name string) *gitOps {
	wipe := func() {
		must(kubectl("delete", "--filename", os.Getenv("E2E_MANIFEST"), "--ignore-not-found"))
	}
	must(helm("uninstall"))
	wipe()
	t.Cleanup(func() {
		wipe()
		check(createNamespace(operatorNamespace))
		installChart()
	})
	return &gitOps{scenario: newScenario(t, name), repository: newRepository(t)}
}

// serveTerms is the life of an install, commit by commit.
func (g *gitOps) serveTerms() {
	g.repository.write(unitsFolder+"/operator.yaml", g.operator)
	g.repository.write(unitsFolder+"/selections.yaml", g.selections)
	g.push("Install the operator")
	g.expect(operatorUnit, healthy)

	spec := &g.selection.Spec
	spec.Cohort.Path, spec.Schedule = "snapshots/{term}.csv", &v1alpha1.Schedule{}
	g.link.pauseAfter(0)
	g.beginTerm("spring")
	g.await(v1alpha1.ConditionReconciling, v1alpha1.ReasonRunning)
	g.expect(selectionsUnit, progressing)
	g.link.resume()
	spring := g.ready(v1alpha1.ReasonPublished)
	g.expect(selectionsUnit, healthy)

	spec.Publish.RequireApproval = true
	g.beginTerm("autumn")
	held := g.await(v1alpha1.ConditionReady, v1alpha1.ReasonHeld).Held.Run
	g.equal(g.ready(v1alpha1.ReasonHeld).ID, spring.ID)
	g.expect(selectionsUnit, healthy)

	spec.Publish.Approved = []v1alpha1.RunID{v1alpha1.RunID(held)}
	g.pushSelection("Approve the held run")
	g.equal(string(g.ready(v1alpha1.ReasonPublished).ID), held)
	g.expect(selectionsUnit, healthy)

	spec.Publish.Pin = v1alpha1.RunID(strings.Replace(string(spring.ID), "spring", "sprung", 1))
	g.pushSelection("Mistype a pin")
	g.await(v1alpha1.ConditionStalled, v1alpha1.ReasonPinNotFound)
	g.expect(selectionsUnit, degraded)

	spec.Publish = v1alpha1.Publish{Approved: spec.Publish.Approved}
	g.link.pauseAfter(0)
	g.beginTerm("winter")
	g.await(v1alpha1.ConditionReconciling, v1alpha1.ReasonRunning)
	g.expect(selectionsUnit, progressing)
	spec.Publish.Pin = v1alpha1.RunID(spring.ID)
	g.pushSelection("Roll back while a run is under way")
	g.awaitStatus(func(status v1alpha1.DropoutSelectionStatus) bool { return status.Current.Run == string(spring.ID) })
	g.equal(must(ledger.New(g.bucket, g.selection.Prefix()).Latest(g.Context())).Run, spring.ID)
	g.link.resume()
	g.ready(v1alpha1.ReasonPinOutdated)
	g.expect(selectionsUnit, healthy)

	trained := g.link.work()
	g.upgrade()
	spec.Publish.Pin = ""
	g.pushSelection("Remove the pin")
	g.equal(g.ready(v1alpha1.ReasonPublished).Term, "winter")
	g.expect(selectionsUnit, healthy)
	g.equal(g.link.work(), trained)

	g.uninstall()
	metav1.SetMetaDataAnnotation(&g.selection.ObjectMeta, v1alpha1.RerunAnnotation, "again")
	g.pushSelection("Request a rerun, which no operator will see")
	g.expect(selectionsUnit, progressing)
}

func (g *gitOps) beginTerm(name string) {
	schedule := g.selection.Spec.Schedule
	count := len(schedule.Terms) + 1
	g.upload("snapshots/"+name+".csv", uint64(count))
	schedule.Terms = append(schedule.Terms, v1alpha1.Term{Name: name, At: fmt.Sprintf("2020-%02d-01", count)})
	g.pushSelection("Begin the term " + name)
	g.awaitStatus(func(status v1alpha1.DropoutSelectionStatus) bool {
		return status.Term != nil && status.Term.Name == name
	})
}

func (g *gitOps) upgrade() {
	_, tag, _ := strings.Cut(os.Getenv("E2E_IMAGE"), ":")
	_, nextTag, _ := strings.Cut(os.Getenv("E2E_NEXT_IMAGE"), ":")
	g.repository.replace(unitsFolder+"/operator.yaml", "ag: "+tag, "ag: "+nextTag) // tag or newTag
	g.repository.replace(g.crd, "- dsel\n", "- dsel\n    - upgraded\n")
	g.push("Upgrade the operator and its CRD")
	g.awaitOutput(os.Getenv("E2E_NEXT_IMAGE"), "get", "pods", "--namespace", operatorNamespace, "--output=jsonpath={..spec.containers[*].image}")
	g.awaitOutput("dsel upgraded", "get", crdName, "--output=jsonpath={.spec.names.shortNames[*]}")
	g.expect(operatorUnit, healthy)
}

func (g *gitOps) uninstall() {
	g.repository.git("rm", unitsFolder+"/operator.yaml")
	g.push("Uninstall the operator")
	g.eventually(func() error {
		if strings.Contains(g.units(), operatorUnit) {
			return errors.New("the operator's unit stays")
		}
		return nil
	})
	g.awaitOutput("", "get", "pods", "--namespace", operatorNamespace, "--output=name")
	g.equal(must(kubectl("get", crdName, "--output=jsonpath={.metadata.deletionTimestamp}")), "")
}

func (g *gitOps) pushSelection(message string) {
	g.Helper()
	g.repository.write(selectionsFolder+"/students.yaml", string(must(yaml.Marshal(g.selection))))
	g.push(message)
	g.eventually(func() error {
		var live v1alpha1.DropoutSelection
		if err := cluster.Get(g.Context(), client.ObjectKeyFromObject(g.selection), &live); err != nil {
			return err
		}
		if !equality.Semantic.DeepEqual(live.Spec, g.selection.Spec) || live.Rerun() != g.selection.Rerun() {
			return errors.New("the commit is not applied")
		}
		return nil
	})
}

func (g *gitOps) push(message string) {
	g.Helper()
	g.Log(message)
	g.repository.commit(message)
	head := g.repository.head()
	g.eventually(func() error { return g.notify(head) })
}

func (g *gitOps) expect(unit string, want health) {
	g.Helper()
	head := g.repository.head()
	reads := func() error {
		got, err := g.health(unit, head)
		if err == nil && got != want {
			return fmt.Errorf("%s is %s, want %s", unit, got, want)
		}
		return err
	}
	g.eventually(reads)
	if want == progressing { // Every unit is so for a moment, so it must last.
		time.Sleep(3 * time.Second)
		g.eventually(reads)
	}
}
