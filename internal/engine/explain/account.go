package explain

import (
	"math"
	"slices"
	"strconv"

	"github.com/dropout-operator/dropout-operator/engine/model"
	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/records"
)

// Account is how one student's score came about.
type Account struct {
	// Raised and Lowered are the variables that moved the score, the strongest first.
	Raised  []Influence `json:"raised"`
	Lowered []Influence `json:"lowered"`
	// Data is every value that the model was given.
	Data []Datum `json:"data"`
}

// Influence is one variable's part in a score.
type Influence struct {
	Variable string `json:"variable"`
	// Share is its part of all that moved the score, up or down.
	Share float64 `json:"share"`
	// Mostly tells the value that counted most in it.
	Mostly string `json:"mostly"`
}

// Datum is a feature's value, in words. An empty one is missing.
type Datum struct {
	Feature string `json:"feature"`
	Value   string `json:"value"`
}

// leastInfluence is the share below which a variable is not worth a line.
const leastInfluence = 0.005

// Recount explains the score of a student whose features are given as features.csv spells them.
func Recount(p *model.Predictor, labels records.Labels, cell func(feature string) string) (*Account, error) {
	frame := &dataset.Frame{Rows: 1, Features: slices.Clone(p.Features)}
	for j, feature := range frame.Features {
		text, value := cell(feature.Name), float64(dataset.NaN)
		if text != "" && feature.Categorical {
			frame.Features[j].Levels, value = []string{text}, 0
		} else if number, err := strconv.ParseFloat(text, 32); err == nil {
			value = number
		}
		frame.Values = append(frame.Values, []float32{float32(value)})
	}
	x, _, err := p.Features.Encode(frame, []int32{0})
	if err != nil {
		return nil, err
	}
	t, account, moved := newTeller(p, labels, frame), new(Account), 0.0
	pushes := pushesOf(grouped(p.Features, func(dataset.Feature) bool { return true }), Contributions(p, x).Values[0])
	for _, push := range pushes {
		moved += math.Abs(push.total)
	}
	for _, push := range pushes {
		influence := func(leading int) Influence {
			return Influence{p.Features[leading].Variable, math.Abs(push.total) / moved, t.tell(p.Features[leading].Name, 0)}
		}
		if push.total > leastInfluence*moved {
			account.Raised = append(account.Raised, influence(push.features[0]))
		} else if push.total < -leastInfluence*moved {
			account.Lowered = append(account.Lowered, influence(push.features[len(push.features)-1]))
		}
	}
	slices.Reverse(account.Lowered)
	for j, feature := range frame.Features {
		datum := Datum{Feature: feature.Label}
		if value := frame.Values[j][0]; !dataset.Missing(value) {
			datum.Value = t.name(feature, spell(feature, value))
		}
		account.Data = append(account.Data, datum)
	}
	return account, nil
}
