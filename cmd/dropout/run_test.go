package main

import (
	"path/filepath"
	"testing"

	"github.com/dropout-operator/dropout-operator/internal/synthetic"
)

func TestRunHonoursEachFieldOrSaysThatItDoesNot(t *testing.T) {
	source, out := t.TempDir(), t.TempDir()
	export := func(seed uint64) {
		files, _ := synthetic.Flat(600, 4, seed)
		write(t, filepath.Join(source, "cohort.csv"), files["cohort.csv"])
	}
	runWith := func(want int, terms string, flags ...string) string {
		t.Helper()
		manifest := write(t, filepath.Join(source, "selection.yaml"), []byte(`apiVersion: dropout-operator.io/v1alpha1
kind: DropoutSelection
metadata: {name: students}
spec:
  schedule: {terms: [{name: first, at: "2020-01-01"}`+terms+`], refresh: "@weekly"}
  storage: {endpoint: "https://s3.example.edu", bucket: registrar, secretRef: {name: s3}}
  snapshot: {marker: done}
  cohort: {path: cohort.csv, id: [student_id], outcome: {column: status, dropout: [dropout], unresolved: [enrolled]}}
  selection: {learners: [naive-bayes], samplers: [none]}
  publish: {prefix: results, keepRuns: 1, statusIDs: true, approved: [mistyped]}
  job: {shards: 2}
`))
		stdout, stderr := dropout(t, want, append([]string{"run", "-f", manifest, "--source", source, "--out", out}, flags...)...)
		return stdout + stderr
	}
	const second = `, {name: second, at: "2021-01-01"}`
	export(1)
	wantAll(t, runWith(exitBadInput, ""), "snapshot.marker")
	wantAll(t, runWith(exitDone, "", "--no-publish"), "not published")
	write(t, filepath.Join(source, "done"), nil)
	wantAll(t, runWith(exitDone, ""), "Only a cluster acts on job, publish.statusIDs.", "publish.approved names mistyped")
	wantAll(t, runWith(exitBadInput, second), "still the one that was used for first", "--no-publish")
	export(2)
	runWith(exitDone, second)
	if kept, _ := filepath.Glob(filepath.Join(out, "results", "runs", "*")); len(kept) != 1 {
		t.Errorf("keepRuns: 1 left %q", kept)
	}
	export(3)
	wantAll(t, runWith(exitHeld, ""), "term first comes before second")
	wantAll(t, read(t, out, "results", "latest.json"), "{\n  \"run\": \"second-")
}
