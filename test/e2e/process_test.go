//go:build e2e

package e2e

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// start runs a program on this machine until the test ends. If the test fails, it shows the end of the program's log.
func start(t *testing.T, env []string, name string, args ...string) {
	folder := t.TempDir()
	log := must(os.Create(filepath.Join(folder, "log")))
	process := exec.CommandContext(t.Context(), name, args...)
	process.Dir, process.Stdout, process.Stderr = folder, log, log
	process.Env = append(append(os.Environ(), "TMPDIR="+folder), env...)
	process.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} // in case another test panics
	check(process.Start())
	t.Cleanup(func() {
		ended := process.Wait()
		check(log.Close())
		if t.Failed() {
			lines := strings.Split(string(must(os.ReadFile(log.Name()))), "\n")
			t.Logf("%s: %v\n%s", process, ended, strings.Join(lines[max(0, len(lines)-20):], "\n"))
		}
	})
}

func freePort() string {
	listener := must(net.Listen("tcp", ":0"))
	defer listener.Close()
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	return port
}

func readText(path string) string { return string(must(os.ReadFile(path))) }

func tempFile(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "file")
	check(os.WriteFile(path, []byte(text), 0o600))
	return path
}

func applyText(t *testing.T, manifests string) {
	must(kubectl("apply", "--server-side", "--force-conflicts", "--filename", tempFile(t, manifests)))
}

func installCRDs(path string) {
	must(kubectl("apply", "--server-side", "--filename", path))
	must(kubectl("wait", "--for=condition=Established", "--filename", path, "--timeout", patience.String()))
}

// crdsOf returns the file in which hack/tool has gathered a controller's CRDs.
func crdsOf(controller string) string { return must(exec.LookPath(controller)) + ".crds.yaml" }

func (s *scenario) awaitListener(address string) {
	s.Helper()
	s.eventually(func() error {
		connection, err := net.Dial("tcp", address)
		if err != nil {
			return err
		}
		return connection.Close()
	})
}
