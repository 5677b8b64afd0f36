// Package s3test starts real S3 servers on loopback for tests. `make tools` fetches them; without
// them a test is skipped.
package s3test

import (
	"context"
	"crypto/rand"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"

	"github.com/dropout-operator/dropout-operator/internal/storage"
)

const accessKey, secretKey = "s3test", "s3test-secret"

// Server is an S3 server that stops when its test ends.
type Server struct {
	Endpoint    string
	Credentials storage.Credentials
	// Admin does what the product never does, such as making buckets.
	Admin *minio.Client
}

// MinIO starts a MinIO, with any further NAME=value settings.
func MinIO(tb testing.TB, settings ...string) *Server {
	tb.Helper()
	address := "127.0.0.1:" + freePorts(tb, 1)[0]
	command := exec.Command(tool(tb, "minio"), "server", "--quiet", "--address", address, "data")
	command.Env = append([]string{
		"MINIO_ROOT_USER=" + accessKey, "MINIO_ROOT_PASSWORD=" + secretKey,
		"MINIO_UPDATE=off", "MINIO_CALLHOME_ENABLE=off", "MINIO_BROWSER=off",
	}, settings...)
	return start(tb, command, address)
}

// SeaweedFS starts a SeaweedFS.
func SeaweedFS(tb testing.TB) *Server {
	tb.Helper()
	ports := freePorts(tb, 8)
	command := exec.Command(tool(tb, "weed"), "server", "-s3", "-dir=.", "-ip=127.0.0.1", "-master.telemetry=false",
		"-master.peers=none", "-master.volumeSizeLimitMB=64", "-volume.max=100", "-volume.minFreeSpace=1MiB",
		"-s3.port.iceberg=0", "-s3.localSocket=s3.sock", "-filer.localSocket=filer.sock")
	for i, service := range []string{"s3", "master", "volume", "filer"} {
		command.Args = append(command.Args, "-"+service+".port="+ports[2*i], "-"+service+".port.grpc="+ports[2*i+1])
	}
	command.Env = []string{storage.AccessKeyIDName + "=" + accessKey, storage.SecretAccessKeyName + "=" + secretKey}
	return start(tb, command, "127.0.0.1:"+ports[0])
}

// Bucket makes an empty bucket.
func (s *Server) Bucket(tb testing.TB) (storage.Connection, storage.Credentials) {
	tb.Helper()
	name := strings.ToLower(rand.Text())
	if err := s.Admin.MakeBucket(tb.Context(), name, minio.MakeBucketOptions{}); err != nil {
		tb.Fatal(err)
	}
	return storage.Connection{Endpoint: s.Endpoint, Bucket: name}, s.Credentials
}

// Open connects to a bucket until the test ends.
func Open(tb testing.TB, connection storage.Connection, keys storage.Credentials) *storage.S3 {
	tb.Helper()
	bucket, err := storage.NewS3(connection, keys)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(bucket.Close)
	return bucket
}

func start(tb testing.TB, command *exec.Cmd, address string) *Server {
	tb.Helper()
	var log strings.Builder
	command.Dir, command.Stdout, command.Stderr = tb.TempDir(), &log, &log
	command.Env = append(command.Env, "HOME="+command.Dir)
	if err := command.Start(); err != nil {
		tb.Fatal(err)
	}
	running, exited := context.WithTimeout(context.Background(), 2*time.Minute)
	waited := make(chan struct{})
	go func() { _ = command.Wait(); exited(); close(waited) }()
	stop := func() { _ = command.Process.Kill(); <-waited }
	tb.Cleanup(stop)

	admin, err := minio.New(address, &minio.Options{Creds: credentials.NewStaticV4(accessKey, secretKey, ""), MaxRetries: 1})
	if err != nil {
		tb.Fatal(err)
	}
	for err = probe(running, admin); err != nil; err = probe(running, admin) {
		if running.Err() != nil {
			stop()
			tb.Fatalf("%s did not start: %v\n%s", command.Path, err, &log)
		}
		time.Sleep(100 * time.Millisecond)
	}
	return &Server{"http://" + address, storage.Credentials{AccessKeyID: accessKey, SecretAccessKey: secretKey}, admin}
}

// probe writes an object, because a server answers before it can store anything.
func probe(ctx context.Context, admin *minio.Client) error {
	_ = admin.MakeBucket(ctx, "probe", minio.MakeBucketOptions{}) // an earlier probe may have made it
	_, err := admin.PutObject(ctx, "probe", "probe", strings.NewReader("probe"), 5, minio.PutObjectOptions{})
	return err
}

func tool(tb testing.TB, name string) string {
	tb.Helper()
	dir, err := os.Getwd()
	for ; err == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
	}
	path, err := exec.LookPath(filepath.Join(dir, "bin", name))
	if err != nil {
		tb.Skipf("bin/%s is missing: run `make tools`", name)
	}
	return path
}

func freePorts(tb testing.TB, count int) []string {
	tb.Helper()
	var ports []string
	for range count {
		listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
		if err != nil {
			tb.Fatal(err)
		}
		defer listener.Close()
		_, port, _ := net.SplitHostPort(listener.Addr().String())
		ports = append(ports, port)
	}
	return ports
}
