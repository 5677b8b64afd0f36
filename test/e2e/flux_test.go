//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"
)

func TestFlux(t *testing.T) {
	g := newGitOps(t, "under-flux")
	startFlux(t)
	example := func(path string) []string { return g.repository.example(path, g.selection.Namespace) }
	operator, selections := example("flux-kustomize/operator.yaml"), example("flux/selections.yaml")[0]
	applyText(t, operator[0])
	applyText(t, strings.NewReplacer(selectionsUnit, "root", selectionsFolder, unitsFolder, "wait: true", "wait: false").Replace(selections))
	applyText(t, helmChartOf(example("flux/operator.yaml")[1]))
	g.deployer = deployer{
		operator: operator[1], selections: selections, crd: "config/crd/dropout-operator.io_dropoutselections.yaml",
		notify: notifyFlux, health: fluxHealth,
		units: func() string {
			return must(kubectl("get", "kustomizations", "--namespace=flux-system", "--output=name"))
		},
	}
	g.serveTerms()

	t.Log("a HelmRelease would get the chart of the last commit, although its version never changed")
	version := regexp.MustCompile(`(?m)^version: (.*)`).FindStringSubmatch(readText("../../charts/dropout-operator/Chart.yaml"))[1]
	g.awaitOutput(version+"+"+g.repository.head()[:12], "get", "helmchart/operator", "--namespace=flux-system", "--output=jsonpath={.status.artifact.revision}")
}

func startFlux(t *testing.T) {
	installCRDs(crdsOf("source-controller"))
	installCRDs(crdsOf("kustomize-controller"))
	check(createNamespace("flux-system"))
	env, artifacts := []string{"RUNTIME_NAMESPACE=flux-system"}, "127.0.0.1:"+freePort()
	gates := regexp.MustCompile(`--feature-gates=.*`).FindString(readText("../../examples/gitops/flux-system/kustomization.yaml"))
	start(t, env, "source-controller", "--metrics-addr=0", "--health-addr=0", "--storage-path", t.TempDir(), "--storage-addr", artifacts, "--storage-adv-addr", artifacts)
	start(t, env, "kustomize-controller", "--metrics-addr=0", "--health-addr=0", gates)
}

// helmChartOf returns the HelmChart that helm-controller would ask source-controller to build.
func helmChartOf(helmRelease string) string {
	var release struct {
		Spec struct{ Chart struct{ Spec map[string]any } }
	}
	check(yaml.Unmarshal([]byte(helmRelease), &release))
	release.Spec.Chart.Spec["interval"] = "1h"
	return fmt.Sprintf("apiVersion: source.toolkit.fluxcd.io/v1\nkind: HelmChart\nmetadata: {name: operator, namespace: flux-system}\nspec: %s",
		must(json.Marshal(release.Spec.Chart.Spec)))
}

func notifyFlux(commit string) error {
	_, err := kubectl("annotate", "--overwrite", "gitrepository/dropout", "--namespace=flux-system", "reconcile.fluxcd.io/requestedAt="+commit)
	return err
}

func fluxHealth(unit, commit string) (health, error) {
	text, err := kubectl("get", "kustomization/"+unit, "--namespace=flux-system", "--output=jsonpath={.status}")
	if err != nil {
		return "", err
	}
	var status struct {
		LastAttemptedRevision, LastAppliedRevision string
		Conditions                                 []metav1.Condition
	}
	check(json.Unmarshal([]byte(text), &status))
	checks := meta.FindStatusCondition(status.Conditions, "Healthy")
	switch {
	case checks == nil || !strings.HasSuffix(status.LastAttemptedRevision, commit):
	case checks.Status == metav1.ConditionUnknown:
		return progressing, nil
	case checks.Reason == "HealthCheckFailed":
		return degraded, nil
	case meta.IsStatusConditionTrue(status.Conditions, "Ready") && strings.HasSuffix(status.LastAppliedRevision, commit):
		return healthy, nil
	}
	return "", fmt.Errorf("%s is at %s", unit, text)
}
