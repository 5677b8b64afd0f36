//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/dropout-operator/dropout-operator/api/v1alpha1"
	"github.com/dropout-operator/dropout-operator/internal/ledger"
	"github.com/dropout-operator/dropout-operator/internal/publicdata"
	"github.com/dropout-operator/dropout-operator/internal/storage"
)

func TestTheUCIExampleAsItIs(t *testing.T) {
	t.Parallel()
	const example = "../../examples/uci.yaml"
	data := publicdata.Path(t, "uci-697/data.csv")
	s := &scenario{T: t, bucket: newBucket(t, "registrar")}
	s.selection = &v1alpha1.DropoutSelection{ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceDefault, Name: "uci"}}
	check(s.bucket.Put(t.Context(), "data.csv", must(os.ReadFile(data)), storage.Always))
	createSecret(t, metav1.NamespaceDefault)
	createMinIOService(t)

	must(kubectl("apply", "--filename", example))
	if _, err := kubectl("wait", "--filename", example, "--for=condition=Ready", "--timeout=8m"); err != nil {
		t.Fatal(err, must(kubectl("describe", "--filename", example)))
	}
	table := must(kubectl("get", "dropoutselections"))
	t.Log("\n" + table)
	run := s.ready(v1alpha1.ReasonPublished)
	current := s.await(v1alpha1.ConditionReady, v1alpha1.ReasonPublished).Current
	for _, shown := range []string{run.Selected, current.Display.Threshold, current.Display.Coverage, strconv.Itoa(run.List.Size)} {
		if shown == "" || !strings.Contains(table, " "+shown+" ") {
			t.Errorf("kubectl get does not show %q", shown)
		}
	}

	list := must(ledger.New(s.bucket, s.selection.Prefix()).ReadFile(t.Context(), run, ledger.ListFile))
	s.equal([]int{run.List.Roster, len(current.List.Entries)}, []int{794, run.List.Size})
	for _, entry := range current.List.Entries {
		if line := fmt.Sprintf("\n%s,%d,%s,", entry.ID, entry.Rank, strconv.FormatFloat(entry.Score, 'f', -1, 64)); !strings.Contains(string(list), line) {
			t.Fatalf("status holds %+v, which list.csv does not", entry)
		}
	}
	s.sameResult(run, onLaptop(t, "--filename", example, "--source", filepath.Dir(data)))
}

// createMinIOService gives the MinIO the name by which the example knows it.
func createMinIOService(t *testing.T) {
	service := metav1.ObjectMeta{Namespace: metav1.NamespaceDefault, Name: "minio"}
	check(cluster.Create(t.Context(), &corev1.Service{ObjectMeta: service, Spec: corev1.ServiceSpec{Ports: []corev1.ServicePort{{Port: 9000}}}}))
	service.Labels = map[string]string{discoveryv1.LabelServiceName: service.Name}
	check(cluster.Create(t.Context(), &discoveryv1.EndpointSlice{
		ObjectMeta:  service,
		AddressType: discoveryv1.AddressTypeIPv4,
		Endpoints:   []discoveryv1.Endpoint{{Addresses: []string{s3.Hostname()}}},
		Ports:       []discoveryv1.EndpointPort{{Port: new(int32(must(strconv.Atoi(s3.Port()))))}},
	}))
}
