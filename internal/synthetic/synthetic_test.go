package synthetic_test

import (
	"bytes"
	"context"
	"maps"
	"testing"

	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/engine/table"
	"github.com/dropout-operator/dropout-operator/internal/engine/cohort"
	"github.com/dropout-operator/dropout-operator/internal/synthetic"
)

func TestCohortsAreAsDescribed(t *testing.T) {
	for name, e := range map[string]struct {
		generate       func(seed uint64) (map[string][]byte, spec.Cohort)
		variables      int
		lowest, utmost float64 // share of rows that left, in every group
	}{
		"university": {func(seed uint64) (map[string][]byte, spec.Cohort) { return synthetic.University(3000, seed) }, 10, 0.04, 0.12},
		"school":     {func(seed uint64) (map[string][]byte, spec.Cohort) { return synthetic.School(6000, seed) }, 49 + 1, 0.01, 0.04},
		"flat":       {func(seed uint64) (map[string][]byte, spec.Cohort) { return synthetic.Flat(2000, 92, seed) }, 92, 0.1, 0.2},
	} {
		files, s := e.generate(1)
		if again, _ := e.generate(1); !maps.EqualFunc(files, again, bytes.Equal) {
			t.Errorf("%s: one seed gives two cohorts", name)
		}
		c, err := cohort.Load(t.Context(), func(_ context.Context, path string) ([]table.File, error) {
			return []table.File{table.Bytes(path, files[path])}, nil
		}, s, cohort.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if len(c.Layout.Variables) != e.variables || len(c.Findings) > 0 || len(c.Roster) == 0 {
			t.Errorf("%s: %d variables, a roster of %d, findings %v", name, len(c.Layout.Variables), len(c.Roster), c.Findings)
		}
		for group, rows := range c.ByGroup(c.Labelled) {
			share := 0.0
			for _, row := range rows {
				if c.Left[row] {
					share += 1 / float64(len(rows))
				}
			}
			if share < e.lowest || share > e.utmost {
				t.Errorf("%s %s: %.3f left", name, group, share)
			}
		}
	}
}
