// Package chart tests the chart's alerts with promtool.
package chart

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"
)

func TestAlerts(t *testing.T) {
	var object struct{ Spec json.RawMessage }
	rendered := run(t, "helm", "template", "dropout-operator", "../../charts/dropout-operator", "--namespace=dropout-system",
		"--show-only=templates/alerts.yaml", "--set=image.repository=a,monitoring.alerts=true")
	folder := t.TempDir()
	if err := errors.Join(
		yaml.Unmarshal(rendered, &object),
		os.WriteFile(filepath.Join(folder, "rules.yaml"), object.Spec, 0o600),
		os.CopyFS(folder, os.DirFS("testdata")),
	); err != nil {
		t.Fatal(err)
	}
	run(t, "promtool", "test", "rules", filepath.Join(folder, "alerts.yaml"))
}

func run(t *testing.T, tool string, args ...string) []byte {
	t.Helper()
	path, err := exec.LookPath(filepath.Join("../../bin", tool))
	if err != nil {
		t.Skipf("bin/%s is missing: run `make tools`", tool)
	}
	var stderr strings.Builder
	command := exec.CommandContext(t.Context(), path, args...)
	command.Stderr = &stderr
	stdout, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", tool, err, stdout, &stderr)
	}
	return stdout
}
