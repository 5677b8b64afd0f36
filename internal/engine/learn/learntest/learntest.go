// Package learntest is the contract suite that every learner passes.
package learntest

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/learn"
	"github.com/dropout-operator/dropout-operator/internal/engine/parallel"
)

const (
	trainRows = 1500
	seed      = 7
)

// Run checks a learner against the contracts of [learn.Learner] and [learn.Model], with its
// default setting and with each parameter changed in turn.
func Run(t *testing.T, learner learn.Learner) {
	s := &suite{learner: learner, settings: settingsOf(t, learner), holdout: Planted(400, 2)}
	s.models = s.fit(t, Planted(trainRows, 1), s.settings, 1)

	t.Run("learns a planted signal", s.learns)
	t.Run("is the same on any number of threads", s.ignoresThreads)
	t.Run("fits a setting with others as it does alone", s.fitsAlone)
	t.Run("scores a row the same in any batch and family", s.ignoresBatch)
	t.Run("survives save and load", s.reloads)
	t.Run("refuses or survives a damaged model", s.survivesDamage)
	t.Run("refuses or survives other columns", s.survivesOtherColumns)
	t.Run("copes with degenerate data", s.copes)
	t.Run("explains its scores", s.explains)
	t.Run("honours weights", s.weighs)
	t.Run("stops when cancelled", s.stops)
}

// Fit returns a model for each setting of a grid. Nothing that an earlier fit derived from the rows
// is reused, so a benchmark pays for all the work.
func Fit(t testing.TB, learner learn.Learner, grid map[string][]float64, train *dataset.Dataset) []learn.Model {
	t.Helper()
	settings, err := learner.Settings(grid)
	if err != nil {
		t.Fatal(err)
	}
	fresh := &dataset.Dataset{Matrix: train.Matrix, Left: train.Left, Weights: train.Weights}
	models, err := learner.Fit(t.Context(), fresh, settings, seed)
	if err != nil {
		t.Fatal(err)
	}
	return models
}

type suite struct {
	learner  learn.Learner
	settings []learn.Setting // the default comes first
	models   []learn.Model
	holdout  *dataset.Dataset
}

func settingsOf(t *testing.T, learner learn.Learner) []learn.Setting {
	settings, err := learner.Settings(nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, p := range learner.Parameters {
		value := p.Default / 2
		if p.Integer {
			value = math.Floor(value)
		}
		if value < p.Min || value == p.Default {
			value = min(p.Default+3, p.Max)
		}
		changed := maps.Clone(settings[0])
		changed[p.Name] = value
		settings = append(settings, changed)
	}
	return settings
}

func (s *suite) fit(t *testing.T, train *dataset.Dataset, settings []learn.Setting, threads int) []learn.Model {
	t.Helper()
	models, err := s.learner.Fit(parallel.WithThreads(t.Context(), threads), train, settings, seed)
	if err != nil || len(models) != len(settings) {
		t.Fatalf("Fit gave %d models for %d settings, error %v", len(models), len(settings), err)
	}
	return models
}

func (s *suite) fitDefault(t *testing.T, train *dataset.Dataset) learn.Model {
	t.Helper()
	return s.fit(t, train, s.settings[:1], 1)[0]
}

func (s *suite) learns(t *testing.T) {
	if auc := AUC(s.models[0].Score(s.holdout.Matrix), s.holdout.Left); auc < 0.75 {
		t.Errorf("ROC AUC is %.3f, want at least 0.75", auc)
	}
}

func (s *suite) ignoresThreads(t *testing.T) {
	for i, model := range s.fit(t, Planted(trainRows, 1), s.settings, 4) {
		if !bytes.Equal(save(t, model), save(t, s.models[i])) {
			t.Errorf("%v: the models of 1 and 4 threads differ", s.settings[i])
		}
	}
}

func (s *suite) fitsAlone(t *testing.T) {
	train := Planted(trainRows, 1)
	for i, setting := range s.settings {
		alone := s.fit(t, train, []learn.Setting{setting}, 1)[0]
		if !slices.Equal(alone.Score(s.holdout.Matrix), s.models[i].Score(s.holdout.Matrix)) {
			t.Errorf("%v scores differently when fitted alone", setting)
		}
	}
}

func (s *suite) ignoresBatch(t *testing.T) {
	for i, together := range learn.ScoreAll(s.models, s.holdout.Matrix) {
		if !slices.Equal(together, s.models[i].Score(s.holdout.Matrix)) {
			t.Errorf("%v: ScoreAll differs from Score", s.settings[i])
		}
		for _, rows := range [][]int32{{}, {399}, {300, 5, 17, 5, 256, 1, 0}} {
			if !slices.Equal(s.models[i].Score(s.holdout.Take(rows)), dataset.Gather(together, rows)) {
				t.Errorf("%v: rows %v score differently on their own", s.settings[i], rows)
			}
		}
	}
}

func (s *suite) reloads(t *testing.T) {
	for i, model := range s.models {
		loaded := s.reload(t, model)
		for _, x := range []*dataset.Matrix{s.holdout.Matrix, strange()} {
			if !slices.Equal(loaded.Score(x), model.Score(x)) {
				t.Errorf("%v scores differently once loaded", s.settings[i])
			}
		}
		if !slices.EqualFunc(loaded.Explain(strange()).Values, model.Explain(strange()).Values, slices.Equal) {
			t.Errorf("%v explains differently once loaded", s.settings[i])
		}
		if !bytes.Equal(save(t, loaded), save(t, model)) {
			t.Errorf("%v saves differently once loaded", s.settings[i])
		}
	}
}

func (s *suite) copes(t *testing.T) {
	for name, train := range map[string]*dataset.Dataset{
		"ordinary":    Planted(60, 1),
		"constant":    {Matrix: filled(40, 1), Left: Planted(40, 1).Left},
		"all missing": {Matrix: filled(40, dataset.NaN), Left: Planted(40, 1).Left},
		"two rows":    {Matrix: Planted(2, 1).Matrix, Left: []bool{true, false}},
		"one dropout": {Matrix: Planted(40, 1).Matrix, Left: append(make([]bool, 39), true)},
		"huge values": {Matrix: strange().Take([]int32{0, 1, 2, 3, 2, 3}), Left: []bool{true, false, true, false, false, true}},
	} {
		t.Run(name, func(t *testing.T) {
			model := s.reload(t, s.fitDefault(t, train))
			checkScores(t, model, s.holdout.Matrix)
			checkScores(t, model, strange())
			checkSums(t, model, strange())
		})
	}
}

func (s *suite) explains(t *testing.T) {
	rows := dataset.AllRows(30)
	x := s.holdout.Take(rows)
	for _, model := range s.models[1:] {
		checkSums(t, model, x.Take(rows[:3]))
	}
	values := checkSums(t, s.models[0], x)
	importance := make([]float64, len(x.Columns))
	for _, row := range values {
		for j, value := range row {
			importance[j] += math.Abs(value)
		}
	}
	if floats.MaxIdx(importance) != cause || importance[constant]+importance[empty] > 1e-3 {
		t.Errorf("importance is %.3f, want most for column %d and none for the last two", importance, cause)
	}
	if alone := s.models[0].Explain(x.Take([]int32{17})); !slices.Equal(alone.Values[0], values[17]) {
		t.Errorf("a row's contributions are %v alone and %v in a batch", alone.Values[0], values[17])
	}
}

func (s *suite) weighs(t *testing.T) {
	auc := func(trueWeight float32) float64 {
		model := s.fitDefault(t, contradicted(Planted(trainRows/2, 1), trueWeight))
		return AUC(model.Score(s.holdout.Matrix), s.holdout.Left)
	}
	if believed, doubted := auc(1.95), auc(0.05); believed < 0.65 || doubted > 0.35 {
		t.Errorf("ROC AUC is %.3f with the weight on true outcomes and %.3f with it on false ones", believed, doubted)
	}
}

func (s *suite) stops(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := s.learner.Fit(ctx, Planted(trainRows, 1), s.settings, seed); !errors.Is(err, context.Canceled) {
		t.Errorf("Fit gave error %v, want %v", err, context.Canceled)
	}
}

func (s *suite) reload(t *testing.T, model learn.Model) learn.Model {
	t.Helper()
	loaded, err := s.learner.Decode(save(t, model), plantedLevels)
	if err != nil {
		t.Fatal(err)
	}
	return loaded
}

func save(t *testing.T, value any) []byte {
	t.Helper()
	data, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func checkScores(t *testing.T, model learn.Model, x *dataset.Matrix) {
	t.Helper()
	scores := model.Score(x)
	if len(scores) != x.Rows {
		t.Fatalf("%d scores for %d rows", len(scores), x.Rows)
	}
	for i, score := range scores {
		if !(score >= 0 && score <= 1) {
			t.Fatalf("row %d scores %v, want 0 to 1", i, score)
		}
	}
}

// checkSums checks that each row's contributions add up to its score, and returns them.
func checkSums(t *testing.T, model learn.Model, x *dataset.Matrix) [][]float64 {
	t.Helper()
	explanation := model.Explain(x)
	for i, score := range model.Score(x) {
		if got := len(explanation.Values[i]); got != len(x.Columns) {
			t.Fatalf("%d contributions for %d features", got, len(x.Columns))
		}
		sum := explanation.Base + floats.Sum(explanation.Values[i])
		low, high := sum-1e-6, sum+1e-6
		if explanation.LogOdds {
			low, high = learn.Sigmoid(low), learn.Sigmoid(high)
		}
		if !(low <= score && score <= high) {
			t.Fatalf("row %d scores %v, but its contributions give %v to %v", i, score, low, high)
		}
	}
	return explanation.Values
}
