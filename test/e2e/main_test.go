//go:build e2e

// Package e2e tests what is shipped on a real cluster. `make e2e` supplies the cluster in
// KUBECONFIG; the image, the packaged chart and install.yaml in E2E_IMAGE, E2E_CHART and
// E2E_MANIFEST; a later version of the image in E2E_NEXT_IMAGE; and a MinIO in S3_ENDPOINT and the AWS variables, at an address of this machine
// that pods can reach.
package e2e

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/config"

	"github.com/dropout-operator/dropout-operator/api/v1alpha1"
	"github.com/dropout-operator/dropout-operator/internal/storage"
)

const (
	release           = "dropout-operator"
	operatorNamespace = "dropout-system"
	operator          = "deployment/dropout-operator"
)

var (
	cluster client.Client
	admin   *minio.Client
	s3      = must(storage.ParseEndpoint(os.Getenv("S3_ENDPOINT")))
	keys    = storage.Keys(os.Getenv)
)

func TestMain(m *testing.M) {
	check(v1alpha1.AddToScheme(scheme.Scheme))
	cluster = must(client.New(must(config.GetConfig()), client.Options{}))
	admin = must(minio.New(s3.Host, &minio.Options{Creds: credentials.NewStaticV4(keys.AccessKeyID, keys.SecretAccessKey, "")}))
	check(createNamespace(operatorNamespace))
	installChart()
	code := m.Run()
	if code != 0 {
		log.Print(kubectl("logs", "--namespace", operatorNamespace, operator, "--tail=20"))
	}
	os.Exit(code)
}

func installChart() {
	repository, tag, _ := strings.Cut(os.Getenv("E2E_IMAGE"), ":")
	must(helm("install", os.Getenv("E2E_CHART"), "--set", "image.repository="+repository+",image.tag="+tag+",maxRuns=20,pollInterval=5s"))
}

func helm(verb string, args ...string) (string, error) {
	return command("helm", append([]string{verb, release, "--namespace", operatorNamespace, "--wait"}, args...)...)
}

func kubectl(args ...string) (string, error) { return command("kubectl", args...) }

func command(name string, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.Command(name, args...)
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("%s: %w\n%s", cmd, err, &stderr)
	}
	return string(stdout), err
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
