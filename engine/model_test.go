package engine_test

import (
	"context"
	"testing"

	"github.com/dropout-operator/dropout-operator/engine"
	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/engine/model"
	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/internal/synthetic"
)

// published is a model file and the snapshot that it was trained on.
type published struct {
	request engine.Request
	model   []byte
}

func publish(t testing.TB, files map[string][]byte, described spec.Cohort, selection spec.Selection) published {
	t.Helper()
	request := engine.Request{Cohort: described, Selection: selection, Source: inMemory(files)}
	result, err := engine.Run(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	data, err := result.Model.Encode()
	if err != nil {
		t.Fatal(err)
	}
	return published{request, data}
}

// score does with a model what the score command does.
func (p published) score(ctx context.Context, file *model.File) error {
	students := ""
	if history := p.request.Cohort.History; history != nil {
		students = history.Students
	}
	ranking, _, err := engine.Score(ctx, file, engine.Roster{Source: p.request.Source, Path: p.request.Cohort.Path, Students: students})
	if err != nil {
		return err
	}
	err = engine.Explain(ctx, ranking)
	ranking.ListSheet().CSV()
	return err
}

// Give it -fuzzminimizetime=1x. By default the fuzzer spends up to a minute on shortening each model
// that reaches new code, and counts no executions meanwhile.
func FuzzModel(f *testing.F) {
	trees := spec.Selection{Learners: []string{"gbdt-leafwise"}, Grids: map[string]spec.Grid{"gbdt-leafwise": {"trees": {2}, "leaves": {3}}}}
	quotas := spec.Selection{Learners: []string{"svm"}, Capacity: "20%", Quotas: &spec.Quotas{Column: "x10", Each: spec.Quota{Coverage: "80%"}}}
	flatFiles, flat := synthetic.Flat(200, 10, 1)
	schoolFiles, school := synthetic.School(300, 1)
	historyFiles, history := synthetic.University(200, 1)
	school.Include, history.History.Window = []string{"area", "age", "mark_physics"}, 2
	runs := []published{publish(f, flatFiles, flat, quotas), publish(f, schoolFiles, school, trees), publish(f, historyFiles, history, trees)}
	for i, p := range runs {
		f.Add(uint8(i), p.model)
	}
	f.Fuzz(func(t *testing.T, snapshot uint8, data []byte) {
		p := runs[int(snapshot)%len(runs)]
		file, err := model.Decode(data)
		if err == nil {
			err = p.score(t.Context(), file)
		}
		if err != nil && (!badinput.Is(err) || string(data) == string(p.model)) {
			t.Fatal(err)
		}
	})
}

func TestALateTermColumnThatOnlyTheStudentTableHasIsRefused(t *testing.T) {
	files, described := synthetic.University(200, 1)
	p := publish(t, files, described, quick(spec.Recommended))
	file := p.decode(t)
	for i := range file.Layout.Variables {
		if v := &file.Layout.Variables[i]; v.OfStudent {
			v.OfStudent, v.Late = false, true
		}
	}
	if err := p.score(t.Context(), file); !badinput.Is(err) {
		t.Errorf("got %v, want bad input", err)
	}
}
