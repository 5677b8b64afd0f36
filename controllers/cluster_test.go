package controllers

import (
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/go-logr/logr/funcr"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"
)

// The tests share one real API server. It has no controllers and no kubelet, so they play the part
// of both.
var (
	cluster = &envtest.Environment{BinaryAssetsDirectory: "../bin", CRDDirectoryPaths: []string{"../config/crd"}}
	admin   client.Client
	logs    transcript
)

var startCluster = sync.OnceValue(func() error {
	config, err := cluster.Start()
	if err == nil {
		config.QPS = -1
		admin, err = client.New(config, client.Options{Scheme: newScheme()})
	}
	return err
})

func TestMain(m *testing.M) {
	ctrllog.SetLogger(funcr.New(func(_, line string) { logs.add(line) }, funcr.Options{}))
	m.Run()
	if cluster.Config != nil {
		if err := cluster.Stop(); err != nil {
			log.Print(err)
		}
	}
}

type transcript struct {
	sync.Mutex
	lines []string
}

func (t *transcript) add(line string) {
	t.Lock()
	defer t.Unlock()
	t.lines = append(t.lines, line)
}

func (t *transcript) String() string {
	t.Lock()
	defer t.Unlock()
	return strings.Join(t.lines, "\n")
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func tool(tb testing.TB, name string) string {
	tb.Helper()
	path, err := exec.LookPath(filepath.Join("../bin", name))
	if err != nil {
		tb.Skipf("bin/%s is missing: run `make tools`", name)
	}
	return path
}

// newNamespace returns a namespace that admits only restricted pods.
func newNamespace(tb testing.TB) string {
	tb.Helper()
	tool(tb, "kube-apiserver")
	must(tb, startCluster())
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{
		GenerateName: "test-", Labels: map[string]string{"pod-security.kubernetes.io/enforce": "restricted"},
	}}
	must(tb, admin.Create(tb.Context(), namespace))
	return namespace.Name
}

func kubeconfig(tb testing.TB) string {
	tb.Helper()
	path := filepath.Join(tb.TempDir(), "kubeconfig")
	must(tb, os.WriteFile(path, cluster.KubeConfig, 0o600))
	return path
}

// execute runs kubectl or helm against the test's API server.
func execute(tb testing.TB, input, name string, args ...string) (string, error) {
	tb.Helper()
	command := exec.CommandContext(tb.Context(), tool(tb, name), args...)
	command.Env = []string{"KUBECONFIG=" + kubeconfig(tb), "HOME=" + tb.TempDir()}
	command.Stdin = strings.NewReader(input)
	output, err := command.CombinedOutput()
	return string(output), err
}

func mustExecute(tb testing.TB, input, name string, args ...string) string {
	tb.Helper()
	output, err := execute(tb, input, name, args...)
	if err != nil {
		tb.Fatalf("%s %v: %v\n%s", name, args, err, output)
	}
	return output
}
