//go:build e2e

package e2e

import (
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// repository is a platform team's Git repository, served over HTTP. It begins with copies of the
// chart and of config/, and with empty folders for selections and units.
type repository struct{ folder, url string }

const selectionsFolder = "examples/gitops/selections"

func newRepository(t *testing.T) *repository {
	root := t.TempDir()
	server := httptest.NewServer(&cgi.Handler{
		Path: must(exec.LookPath("git")), Args: []string{"http-backend"}, Env: []string{"GIT_PROJECT_ROOT=" + root, "GIT_HTTP_EXPORT_ALL=1"},
	})
	t.Cleanup(server.Close)
	r := &repository{folder: filepath.Join(root, "dropout.git"), url: server.URL + "/dropout.git"}
	for _, copied := range []string{"charts", "config"} {
		check(os.CopyFS(filepath.Join(r.folder, copied), os.DirFS("../../"+copied)))
	}
	r.write(selectionsFolder+"/.gitkeep", "")
	r.write(unitsFolder+"/.gitkeep", "")
	r.git("init", "--initial-branch=main")
	r.commit("Begin")
	return r
}

func (r *repository) git(args ...string) string {
	return strings.TrimSpace(must(command("env", append([]string{
		"GIT_CONFIG_GLOBAL=" + os.DevNull, "git", "-C", r.folder, "-c", "user.name=test", "-c", "user.email=test@example.edu",
	}, args...)...)))
}

func (r *repository) write(path, text string) {
	path = filepath.Join(r.folder, path)
	check(os.MkdirAll(filepath.Dir(path), 0o700))
	check(os.WriteFile(path, []byte(text), 0o600))
}

func (r *repository) replace(path, old, replacement string) {
	r.write(path, strings.Replace(readText(filepath.Join(r.folder, path)), old, replacement, 1))
}

func (r *repository) commit(message string) {
	r.git("add", "--all")
	r.git("commit", "--message", message)
}

func (r *repository) head() string { return r.git("rev-parse", "HEAD") }

// example returns the documents of a file under examples/gitops, with this repository, the image
// under test and a scenario's namespace in place of the invented ones.
func (r *repository) example(path, namespace string) []string {
	image, tag, _ := strings.Cut(os.Getenv("E2E_IMAGE"), ":")
	return strings.Split(strings.NewReplacer(
		"https://git.example.edu/platform/dropout.git", r.url,
		"registry.example.edu/dropout", image,
		"0.1.0", tag,
		"namespace: registrar", "namespace: "+namespace,
	).Replace(readText("../../examples/gitops/"+path)), "\n---\n")
}
