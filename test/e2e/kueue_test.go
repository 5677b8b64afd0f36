//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"k8s.io/client-go/util/cert"

	"github.com/dropout-operator/dropout-operator/api/v1alpha1"
)

func TestKueue(t *testing.T) {
	s := newScenario(t, "queued")
	startKueue(t)
	queues := readText("testdata/queues.yaml")
	applyText(t, queues)
	workloads := func(condition string) []string {
		return []string{"get", "workloads", "--namespace=queued", fmt.Sprintf(`--output=jsonpath={..conditions[?(@.type==%q)].status}`, condition)}
	}

	s.selection.Spec.Job.Shards = 4
	s.selection.Spec.Job.Labels = map[string]string{"kueue.x-k8s.io/queue-name": "batch"}
	s.apply()
	s.awaitOutput("False", workloads("QuotaReserved")...)
	s.await(v1alpha1.ConditionReconciling, v1alpha1.ReasonQueued)
	s.equal(must(kubectl("get", "pods", "--namespace=queued", "--output=name")), "")

	t.Log("with a quota, Kueue admits the shards and then the Job that writes the run")
	applyText(t, strings.Replace(queues, "nominalQuota: 0", "nominalQuota: 80m", 1))
	s.publishesUndisturbedResult()
	s.awaitOutput("True True", workloads("Admitted")...)
	s.awaitOutput("True True", workloads("Finished")...)
}

// startKueue runs Kueue without its webhooks, which a Job that is created suspended does not need.
func startKueue(t *testing.T) {
	installCRDs(crdsOf("kueue"))
	etc := t.TempDir()
	certificates := filepath.Join(etc, "kueue/metrics/certs")
	certificate, key, err := cert.GenerateSelfSignedCertKey("localhost", nil, nil)
	check(err)
	check(cert.WriteCert(filepath.Join(certificates, "tls.crt"), certificate))
	check(os.WriteFile(filepath.Join(certificates, "tls.key"), key, 0o600))
	config := tempFile(t, fmt.Sprintf(`
apiVersion: config.kueue.x-k8s.io/v1beta2
kind: Configuration
internalCertManagement: {enable: false}
leaderElection: {leaderElect: false}
health: {healthProbeBindAddress: "0"}
metrics: {bindAddress: "0"}
webhook: {host: 127.0.0.1, port: %s, certDir: %s}
integrations: {frameworks: [batch/job]}
featureGates: {VisibilityOnDemand: false}
`, freePort(), certificates))
	// Kueue reads a certificate from a fixed path, so it gets an /etc of its own.
	start(t, nil, "unshare", "--map-root-user", "--mount", "sh", "-c", `mount --bind "$0" /etc && exec kueue --config "$1"`, etc, config)
}
