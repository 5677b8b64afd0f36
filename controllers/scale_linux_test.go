package controllers

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/dropout-operator/dropout-operator/api/v1alpha1"
	"github.com/dropout-operator/dropout-operator/internal/dispatch"
	"github.com/dropout-operator/dropout-operator/internal/ledger"
	"github.com/dropout-operator/dropout-operator/internal/resource"
	"github.com/dropout-operator/dropout-operator/internal/snapshot"
	"github.com/dropout-operator/dropout-operator/internal/storage/s3test"
)

// process is the real binary's operator, so that its memory is its own.
type process struct {
	testing.TB
	command *exec.Cmd
	metrics string
}

func startOperator(b *testing.B, binary string) *process {
	address := freeAddress(b)
	command := exec.CommandContext(b.Context(), binary, "operator", "--image=localhost/dropout", "--probe-address=0", "--metrics-address="+address)
	command.Env = []string{"KUBECONFIG=" + kubeconfig(b)}
	must(b, command.Start())
	return &process{b, command, "http://" + address + "/metrics"}
}

// sum adds up the series that match a pattern. It is zero until the operator listens.
func (p *process) sum(series string) float64 {
	reply, err := http.Get(p.metrics)
	if err != nil {
		return 0
	}
	defer reply.Body.Close()
	text, err := io.ReadAll(reply.Body)
	must(p, err)
	return total(string(text), `(?m)^`+series+`.* (\S+)$`)
}

func total(text, pattern string) (sum float64) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		value, _ := strconv.ParseFloat(match[1], 64)
		sum += value
	}
	return sum
}

func (p *process) await(series string, want float64) {
	for deadline := time.Now().Add(20 * time.Minute); p.sum(series) < want; time.Sleep(time.Second) {
		if time.Now().After(deadline) {
			p.Fatalf("%s did not reach %g", series, want)
		}
	}
}

// stop returns the peak of resident memory. The exit status's figure would include the test's own.
func (p *process) stop() (mebibytes float64) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.command.Process.Pid))
	must(p, err)
	must(p, p.command.Process.Signal(os.Interrupt))
	must(p, p.command.Wait())
	return total(string(status), `VmHWM:\s+(\d+) kB`) / 1024
}

// BenchmarkThousandResources restores a cluster: each resource finds its run in the bucket, publishes
// it and puts its 600 entries in status. Then a new operator looks at them all again.
func BenchmarkThousandResources(b *testing.B) {
	const resources, secrets = 1000, 10_000
	binary := filepath.Join(b.TempDir(), "dropout")
	if output, err := exec.Command("go", "build", "-o", binary, "../cmd/dropout").CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, output)
	}
	w := newWorld(b, s3test.MinIO(b))
	for i := range secrets {
		w.secret(fmt.Sprint("unrelated-", i), strings.Repeat("x", 4096))
	}
	inputs, err := snapshot.Resolve(b.Context(), w.store, w.selection.Spec.Cohort, "")
	must(b, err)
	spec := resource.Spec(w.selection)
	for i := range resources {
		campus := w.sibling(fmt.Sprint("campus-", i))
		campus.apply(showIDs(true))
		campus.commit(dispatch.Order{Prefix: campus.selection.Prefix(), ID: ledger.NewID("", spec, inputs), Spec: spec, Inputs: inputs}, listOf(600))
	}

	began := time.Now()
	first := startOperator(b, binary)
	first.await(`dropout_selection_condition{.*reason="`+v1alpha1.ReasonPublished+`".*type="Ready"}`, resources)
	b.ReportMetric(time.Since(began).Seconds(), "settle-s")
	b.ReportMetric(first.sum("process_cpu_seconds_total"), "operator-cpu-s")
	b.ReportMetric(first.stop(), "peak-MiB")

	second := startOperator(b, binary)
	second.await(`controller_runtime_reconcile_total{.*result="requeue_after"}`, resources)
	if second.sum(`rest_client_requests_total{.*method="GET"}`) < resources {
		b.Fatal("the operator's requests are not counted")
	}
	b.ReportMetric(second.sum(`rest_client_requests_total{.*method="(?:POST|PUT|PATCH|DELETE)"}`), "idle-writes")
	b.ReportMetric(second.stop(), "restart-peak-MiB")
	b.ReportMetric(0, "ns/op")
}
