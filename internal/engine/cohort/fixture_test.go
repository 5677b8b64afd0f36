package cohort_test

import (
	"context"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/engine/summary"
	"github.com/dropout-operator/dropout-operator/engine/table"
	"github.com/dropout-operator/dropout-operator/internal/engine/check"
	"github.com/dropout-operator/dropout-operator/internal/engine/cohort"
	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/label"
	"github.com/dropout-operator/dropout-operator/internal/engine/records"
	"github.com/dropout-operator/dropout-operator/internal/engine/split"
	"github.com/dropout-operator/dropout-operator/internal/engine/timeline"
	"github.com/dropout-operator/dropout-operator/internal/publicdata"
)

// files are CSV files without quotes, by name.
type files map[string][]byte

func (f files) open(_ context.Context, path string) ([]table.File, error) {
	return []table.File{table.Bytes(path, f[path])}, nil
}

func (f files) toScore(path, students string) records.Request {
	return records.Request{Source: f.open, Path: path, Students: students}
}

func someStudents(int) bool { return false }

func against(c *cohort.Cohort, s spec.Cohort, previous *summary.Run) []summary.Finding {
	return c.Layout.Against(previous, s, c.Summary, c.Labels)
}

func public(t *testing.T, folder string) records.Source {
	t.Helper()
	root := publicdata.Path(t, folder)
	return func(_ context.Context, path string) ([]table.File, error) {
		data, err := os.ReadFile(root + "/" + path)
		return []table.File{table.Bytes(path, data)}, err
	}
}

// record is a row by column.
type record map[string]string

// rewrite returns the files with each row of one passed through change, and dropped unless kept.
// Change may add and delete columns, the same in every row.
func (f files) rewrite(name string, change func(r record) (keep bool)) files {
	lines := strings.Split(strings.TrimSpace(string(f[name])), "\n")
	var header, rows []string
	for _, line := range lines[1:] {
		r, cells := record{}, strings.Split(line, ",")
		for j, column := range strings.Split(lines[0], ",") {
			r[column] = cells[j]
		}
		if !change(r) {
			continue
		}
		header, cells = slices.Sorted(maps.Keys(r)), nil
		for _, column := range header {
			cells = append(cells, r[column])
		}
		rows = append(rows, strings.Join(cells, ","))
	}
	return f.with(name, strings.Join(header, ",")+"\n"+strings.Join(rows, "\n")+"\n")
}

// edit is rewrite for changes that keep every row.
func (f files) edit(name string, change func(r record)) files {
	return f.rewrite(name, func(r record) bool { change(r); return true })
}

func (f files) with(name, content string) files {
	changed := files{}
	maps.Copy(changed, f)
	changed[name] = []byte(content)
	return changed
}

func load(t *testing.T, f files, s spec.Cohort, o cohort.Options) *cohort.Cohort {
	t.Helper()
	c, err := cohort.Load(t.Context(), f.open, s, o)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func plan(t *testing.T, c *cohort.Cohort, m split.Method) split.Plan {
	t.Helper()
	p, err := split.New(c.Labels, c.Labelled, m, 1)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// difference compares everything that reaches a model or a list.
func difference(a, b *cohort.Cohort) string {
	if diff := cmp.Diff(a, b, cmpopts.IgnoreUnexported(label.Labels{}, check.Reference{}),
		// These follow the file's order of rows, or have no exported fields.
		cmpopts.IgnoreFields(label.Labels{}, "Record", "Careers"), cmpopts.IgnoreFields(timeline.Timeline{}, "Calendar", "Column"),
		// These name columns as the file spells them.
		cmpopts.IgnoreFields(summary.Cohort{}, "Columns"), cmpopts.IgnoreFields(check.Flaw{}, "Column"), cmpopts.IgnoreFields(summary.Finding{}, "Message", "Columns"),
		cmp.Comparer(sameValues), cmp.Comparer(slices.Equal[[]int32]), cmp.Comparer(slices.Equal[[]bool]), cmp.Comparer(slices.Equal[[]string])); diff != "" {
		return diff[:min(len(diff), 3000)]
	}
	return ""
}

func sameValues(a, b []float32) bool {
	return slices.EqualFunc(a, b, func(x, y float32) bool { return x == y || dataset.Missing(x) && dataset.Missing(y) })
}

func keys(c *cohort.Cohort, rows []int32) []string {
	names := make([]string, len(rows))
	for i, row := range rows {
		names[i] = c.Key(row)
	}
	return names
}

// valuesOf returns the values of the feature with the given label, or nil.
func valuesOf(c *cohort.Cohort, label string) []float32 {
	if j := slices.IndexFunc(c.Frame.Features, func(f dataset.Feature) bool { return f.Label == label }); j >= 0 {
		return c.Frame.Values[j]
	}
	return nil
}

func ofRoster(c *cohort.Cohort, label string) []float32 {
	if values := valuesOf(c, label); values != nil {
		return dataset.Gather(values, c.Roster)
	}
	return nil
}

// holds returns the message of each check that holds the run.
func holds(findings []summary.Finding) map[string]string {
	held := map[string]string{}
	for _, f := range (&summary.Run{Findings: findings}).Holds() {
		held[f.Check] += f.Message
	}
	return held
}

func wantHolds(t *testing.T, findings []summary.Finding, check spec.Check, phrases ...string) {
	t.Helper()
	message := holds(findings)[string(check)]
	if message == "" || slices.ContainsFunc(phrases, func(phrase string) bool { return !strings.Contains(message, phrase) }) {
		t.Errorf("want %s to hold and say %q, got %v", check, phrases, findings)
	}
}

func wantNoHolds(t *testing.T, findings []summary.Finding) {
	t.Helper()
	if held := holds(findings); len(held) > 0 {
		t.Errorf("held: %v", held)
	}
}

func wantBadInput(t *testing.T, err error, phrases ...string) {
	t.Helper()
	if !badinput.Is(err) || slices.ContainsFunc(phrases, func(phrase string) bool { return !strings.Contains(err.Error(), phrase) }) {
		t.Errorf("want bad input that says %q, got %v", phrases, err)
	}
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateNaNs(), cmpopts.EquateApprox(1e-5, 0), cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}
