package main

import (
	"path/filepath"
	"testing"

	"github.com/dropout-operator/dropout-operator/internal/synthetic"
)

func TestCheckHoldsWhatRunWouldAgainstAnEarlierRun(t *testing.T) {
	path, out := filepath.Join(t.TempDir(), "cohort.csv"), t.TempDir()
	on := func(columns int, command string, want int) string {
		files, _ := synthetic.Flat(600, columns, 1)
		stdout, _ := dropout(t, want, command, write(t, path, files["cohort.csv"]), "--out", out, "--id", "student_id",
			"--label", "status", "--dropout", "dropout", "--unresolved", "enrolled", "--learners", "naive-bayes")
		return stdout
	}
	on(5, "run", exitDone)
	wantAll(t, on(5, "check", exitDone), "fit to run")
	wantAll(t, on(4, "check", exitHeld), "changed-columns", "x05")
	wantAll(t, on(4, "run", exitHeld), "changed-columns", "x05")
}
