//go:build e2e

package e2e

import (
	"os"
	"testing"
)

// It runs alone, before the parallel tests, since it replaces the operator that they share.
func TestInstallManifest(t *testing.T) {
	must(helm("uninstall"))
	s := newScenario(t, "install-manifest")
	s.apply() // the CRD outlives the chart
	must(kubectl("apply", "--filename", os.Getenv("E2E_MANIFEST")))
	t.Cleanup(func() {
		// The pod goes first, while it may still give up its lease.
		must(kubectl("delete", "--namespace", operatorNamespace, operator, "--cascade=foreground"))
		must(kubectl("delete", "--namespace", operatorNamespace, "serviceaccount,role,rolebinding,clusterrole,clusterrolebinding",
			release, release+"-leader", release+"-web-identity", "--ignore-not-found"))
		installChart()
	})
	s.publishesUndisturbedResult()
}
