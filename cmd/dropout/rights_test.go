package main

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestAStudentIsExplainedAndThenErased(t *testing.T) {
	dir := t.TempDir()
	cohort, out := write(t, filepath.Join(dir, "cohort.csv"), students(usual)), "--out="+filepath.Join(dir, "out")
	ids := func(text string) string { return "--ids=" + write(t, filepath.Join(dir, "ids.txt"), []byte(text)) }
	_, stderr := dropout(t, exitBadInput, "erase", out, ids("MARKER0001"))
	wantAll(t, stderr, "no runs", "--out dropout-results")
	dropout(t, exitDone, "run", cohort, out, "--id=ID", "--label=Status", "--dropout=Dropout", "--unresolved=Enrolled", "--learners=lasso")
	scores := strings.Split(strings.TrimSpace(read(t, dir, "out/published/scores.csv")), "\n")
	first, last := scores[1][:10], scores[len(scores)-1][:10]

	stdout, _ := dropout(t, exitDone, "explain", out, first)
	wantAll(t, stdout, "yes", "1 of 100", "Cut", "What raised the risk", "gpa", "The data that the model was given")
	stdout, _ = dropout(t, exitDone, "explain", out, "--all", "--json", last)
	wantAll(t, stdout, `"listed": false`, `"rank": 100`, `"variable": "gpa"`)

	_, stderr = dropout(t, exitBadInput, "erase", out, ids(strings.ToLower(first)))
	wantAll(t, stderr, "letter case")
	stdout, _ = dropout(t, exitDone, "erase", out, ids("ID,asked on\n"+first+",2025-01-05\n"))
	wantAll(t, stdout, "Found and erased      1")
	if _, stderr = dropout(t, exitBadInput, "explain", out, "--all", first); strings.Contains(stdout+stderr, "MARKER") {
		t.Errorf("an id is in:\n%s%s", stdout, stderr)
	}
	dropout(t, exitDone, "explain", out, last)
}
