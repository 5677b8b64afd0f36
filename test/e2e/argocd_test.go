//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestArgoCD(t *testing.T) {
	g := newGitOps(t, "under-argocd")
	startArgoCD(g.scenario)
	units := g.repository.example("argocd/applications.yaml", g.selection.Namespace)
	applyText(t, strings.NewReplacer(selectionsUnit, "root", selectionsFolder, unitsFolder).Replace(units[1]))
	g.deployer = deployer{
		operator: units[0], selections: units[1], crd: "charts/dropout-operator/files/crd.yaml",
		notify: notifyArgoCD, health: argoCDHealth,
		units: func() string { return must(kubectl("get", "applications", "--namespace=argocd", "--output=name")) },
	}
	g.serveTerms()
}

func startArgoCD(s *scenario) {
	installCRDs("testdata/argocd-crds.yaml")
	applyText(s.T, readText("testdata/argocd.yaml"))
	must(kubectl("patch", "configmap", "argocd-cm", "--namespace=argocd", "--patch-file", "../../examples/gitops/argocd/health.yaml"))

	serve := func(env []string, name string, args ...string) (address string) {
		port := freePort()
		start(s.T, env, name, append(args, "--port", port)...)
		address = "127.0.0.1:" + port
		s.awaitListener(address)
		return address
	}
	settings := s.TempDir()
	as := func(component string) []string {
		return []string{
			"ARGOCD_BINARY_NAME=argocd-" + component, "ARGOCD_FAKE_IN_CLUSTER=true", "ARGOCD_GPG_ENABLED=false",
			"ARGOCD_TLS_DATA_PATH=" + settings, "ARGOCD_SSH_DATA_PATH=" + settings, "ARGOCD_ASK_PASS_SOCK=ask-pass.sock",
		}
	}
	redis := serve(nil, "redis-server", "--bind", "127.0.0.1", "--save", "")
	repoServer := serve(as("repo-server"), "argocd", "--address=127.0.0.1", "--metrics-port=0", "--disable-tls", "--redis", redis)
	start(s.T, as("application-controller"), "argocd", "--namespace=argocd", "--metrics-port=0", "--redis", redis,
		"--repo-server", repoServer, "--repo-server-plaintext")
}

type application struct {
	Metadata metav1.ObjectMeta
	Status   struct {
		Sync       struct{ Status, Revision string }
		Health     struct{ Status health }
		Conditions []struct{ Message string }
	}
}

func applications() []application {
	var list struct{ Items []application }
	check(json.Unmarshal([]byte(must(kubectl("get", "applications", "--namespace=argocd", "--output=json"))), &list))
	return list.Items
}

func notifyArgoCD(commit string) (err error) {
	const refresh = "argocd.argoproj.io/refresh"
	for _, app := range applications() {
		if app.Status.Sync.Revision == commit {
			continue
		}
		err = fmt.Errorf("%s is at %+v", app.Metadata.Name, app.Status)
		if app.Metadata.Annotations[refresh] == "" {
			_, _ = kubectl("annotate", "application", app.Metadata.Name, "--namespace=argocd", refresh+"=normal") // It may be gone by now.
		}
	}
	return err
}

func argoCDHealth(unit, commit string) (health, error) {
	all := applications()
	i := slices.IndexFunc(all, func(app application) bool {
		return app.Metadata.Name == unit && app.Status.Sync.Revision == commit && app.Status.Sync.Status == "Synced"
	})
	if i < 0 {
		return "", fmt.Errorf("%s is not synced: %s", unit, must(kubectl("get", "applications", "--namespace=argocd", "--output=yaml")))
	}
	return all[i].Status.Health.Status, nil
}
