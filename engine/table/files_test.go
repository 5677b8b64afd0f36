package table

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/internal/engine/parallel"
)

func file(content string) []File { return []File{Bytes("cohort", []byte(content))} }

func read(tb testing.TB, files []File, o Options) *Table {
	tb.Helper()
	t, err := Read(parallel.WithThreads(tb.Context(), 3), files, o)
	if err != nil {
		tb.Fatal(err)
	}
	return t
}

// refusal returns the message with which the files are refused as bad input, given that it holds parts.
func refusal(tb testing.TB, files []File, o Options, parts ...string) string {
	tb.Helper()
	_, err := Read(parallel.WithThreads(tb.Context(), 3), files, o)
	if !badinput.Is(err) {
		tb.Fatalf("got %v, want bad input with %q", err, parts)
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) {
			tb.Errorf("%q lacks %q", err, part)
		}
	}
	return err.Error()
}

func texts(t *Table, c *Column) []string {
	cells := make([]string, t.Rows)
	for row := range cells {
		cells[row] = c.Text(row)
	}
	return cells
}

// content is all of a table but the order of its rows and columns.
func content(t *Table) []string {
	columns := slices.SortedFunc(slices.Values(t.Columns), func(a, b *Column) int { return strings.Compare(Fold(a.Name), Fold(b.Name)) })
	var heads []string
	rows := make([]string, t.Rows)
	for _, c := range columns {
		heads = append(heads, fmt.Sprintf("%s %s %q", Fold(c.Name), c.Kind, c.Levels))
		for row := range rows {
			rows[row] += c.Text(row) + "|"
		}
	}
	slices.Sort(rows)
	return append(heads, rows...)
}

func equal[T any](tb testing.TB, got, want T) {
	tb.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		tb.Errorf("-want +got:\n%s", diff)
	}
}
