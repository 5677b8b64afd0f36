package engine_test

import (
	"bytes"
	"context"
	"encoding/csv"
	"maps"
	"slices"
	"sync"
	"testing"

	"github.com/dropout-operator/dropout-operator/engine"
	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/engine/table"
)

// quick is a selection with two small learners.
func quick(preset spec.Preset) spec.Selection {
	return spec.Selection{
		Preset: preset, Learners: []string{"gbdt-leafwise", "lasso"},
		Grids: map[string]spec.Grid{"gbdt-leafwise": {"trees": {15, 30}, "leaves": {6}}, "lasso": {"step": {12}}},
	}
}

func inMemory(files map[string][]byte) engine.Source {
	return func(_ context.Context, path string) ([]table.File, error) {
		return []table.File{table.Bytes(path, files[path])}, nil
	}
}

func run(t *testing.T, request engine.Request) *engine.Result {
	t.Helper()
	result, err := engine.Run(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func filesOf(t *testing.T, result *engine.Result) map[string][]byte {
	t.Helper()
	files, err := result.Files()
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func sameFiles(t *testing.T, got, want *engine.Result) {
	t.Helper()
	gotFiles, wantFiles := filesOf(t, got), filesOf(t, want)
	for _, name := range []string{"model.json", "list.csv", "scores.csv", "leaderboard.csv"} {
		if !bytes.Equal(gotFiles[name], wantFiles[name]) {
			t.Errorf("%s differs", name)
		}
	}
	if want.Summary.List.Size == 0 {
		t.Error("the lists are empty, so their being equal says nothing")
	}
}

// edit returns the files with one of them changed, as records with the header first.
func edit(t *testing.T, files map[string][]byte, name string, change func([][]string) [][]string) map[string][]byte {
	t.Helper()
	records, err := csv.NewReader(bytes.NewReader(files[name])).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	var out bytes.Buffer
	if err := csv.NewWriter(&out).WriteAll(change(records)); err != nil {
		t.Fatal(err)
	}
	edited := maps.Clone(files)
	edited[name] = out.Bytes()
	return edited
}

// withColumn adds a column whose value depends on the row's number.
func withColumn(name string, value func(row int) string) func([][]string) [][]string {
	return func(records [][]string) [][]string {
		records[0] = append(records[0], name)
		for i := range records[1:] {
			records[i+1] = append(records[i+1], value(i))
		}
		return records
	}
}

func reversed(records [][]string) [][]string {
	slices.Reverse(records[1:])
	for _, record := range records {
		slices.Reverse(record)
	}
	return records
}

// checkpoints keeps tasks in memory and counts the saves.
type checkpoints struct {
	mu    sync.Mutex
	tasks map[string][]byte
	saves int
}

func (c *checkpoints) Load(_ context.Context, key string) ([]byte, bool, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	data, found := c.tasks[key]
	return data, found, nil
}

func (c *checkpoints) Save(_ context.Context, key string, data []byte) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.tasks[key] = data
	c.saves++
	return nil
}
