package tally_test

import (
	"context"
	"math"
	"slices"
	"testing"

	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/engine/table"
	"github.com/dropout-operator/dropout-operator/internal/engine/feature/tally"
	"github.com/dropout-operator/dropout-operator/internal/engine/label"
	"github.com/dropout-operator/dropout-operator/internal/engine/records"
)

var files = map[string]string{
	"roll": "id,term,left\n" +
		"ann,2023-1,no\nann,2023-2,no\nann,2024-1,no\nann,2024-2,\n" +
		"bob,2024-1,yes\nbob,2024-2,\ncat,2024-2,\neve,2024-2,\n",
	// The list is for 11 October. Dan is no student of the roll, and Eve has objected.
	"work": "id,on,due,task,score,weight,kind\n" +
		"ann,2023-09-05,2023-09-05,z,50,1,quiz\nann,2024-03-05,2024-03-05,y,30,1,essay\nann,2024-06-01,2024-06-01,x,50,1,quiz\n" +
		"ann,2024-09-03,2024-09-01,a,80,1,quiz\nann,2024-10-07 23:59,2024-10-08,b,60,3,essay\nann,2024-10-07,2024-10-20,c,40,0,essay\n" +
		"ann,2024-10-12,2024-10-12,d,0,9,quiz\nann,,2024-10-01,e,,1,quiz\n" +
		"bob,2024-09-10,2024-09-01,a,20,1,quiz\ndan,2024-09-01,2024-09-01,a,50,1,quiz\neve,2024-09-01,2024-09-01,a,99,1,quiz\n",
	"withhold": "id,withhold\neve,processing\n",
}

func TestFeaturesAreAsWorkedOutOnPaper(t *testing.T) {
	c := spec.Cohort{
		ID: []string{"id"}, Term: "term", Outcome: spec.Outcome{Column: "left", Dropout: []string{"yes"}, Stayed: []string{"no"}},
		Calendar: &spec.Calendar{Starts: map[string]spec.Date{"2024-1": "2024-03-01", "2024-2": "2024-09-01"}},
		Tables:   []spec.Table{{Name: "work", Path: "work", Date: "on", Class: []string{"task"}, Weight: "weight"}},
	}
	open := func(_ context.Context, path string) ([]table.File, error) {
		return []table.File{table.Bytes(path, []byte(files[path]))}, nil
	}
	r := must(records.Request{
		Source: open, Schema: records.NewSchema(c, ""), Uses: records.SpecUses(c, ""), Path: "roll", Withhold: "withhold", Tables: c.Tables, On: new(spec.Date("2024-10-11")),
	}.Read(t.Context()))
	l := must(label.Rules{Outcome: c.Outcome, Learnable: []bool{true, true, true, true}}.Apply(r, must(must(r.Fit()).Regular(r.Terms))))
	recipe, _ := tally.Fit(r.Further[0], l, tally.Options{})
	features := must(recipe.Apply(t.Context(), r.Further[0], l))

	none := math.NaN()
	for name, want := range map[string][3]float64{ // Ann, Bob and Cat
		"(rows):count":           {3, 1, 0},
		"(rows):count standing":  {3 - 5.0/3, 1 - 5.0/3, -5.0 / 3},
		"(rows):since":           {4, 31, none},
		"(rows):week":            {2, 0, 0},
		"(rows):active":          {1, 0, 0},
		"(rows):count last term": {2, none, none},
		"score:mean":             {60, 20, none},
		"score:mean standing":    {10, -30, none},
		"score:lowest":           {40, 20, none},
		"score:latest":           {50, 20, none},
		"score:change":           {-30, none, none},
		"score:weighted":         {65, 20, none},
		"score:earned":           {260, 20, 0},
		"score:mean last term":   {40, none, none},
		"due:mean":               {0.5, 9, none},
		"due:latest":             {-1, 9, none},
		"kind:is essay":          {2, 0, 0},
		"kind:latest":            {0, 1, none},
	} {
		at := slices.IndexFunc(features, func(f tally.Feature) bool { return f.Name == "work."+name })
		if at < 0 || len(l.Roster) != len(want) {
			t.Fatalf("there is no %s for %d students", name, len(l.Roster))
		}
		for i, row := range l.Roster {
			if got := float64(features[at].Values[row]); math.IsNaN(got) != math.IsNaN(want[i]) || math.Abs(got-want[i]) > 1e-5 {
				t.Errorf("%s of student %d is %v, want %v", name, i, got, want[i])
			}
		}
	}
	if count := features[0].Values[0]; !math.IsNaN(float64(count)) {
		t.Errorf("before the source began, Ann's count is %v and not missing", count)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
