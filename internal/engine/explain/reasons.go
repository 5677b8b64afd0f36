package explain

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/dropout-operator/dropout-operator/engine/listing"
	"github.com/dropout-operator/dropout-operator/engine/model"
	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
)

const mostReasons = 3

// Reasons gives each listed student the variables that raised their score most.
func Reasons(ctx context.Context, ranking *listing.Ranking) error {
	listed := map[string][]*listing.Student{}
	for i := range ranking.Students {
		if s := &ranking.Students[i]; s.Listed {
			listed[s.Group] = append(listed[s.Group], s)
		}
	}
	for _, group := range slices.Sorted(maps.Keys(listed)) {
		predictor, err := ranking.Predictors.For(group)
		if err != nil {
			return err
		}
		if err := giveReasons(ctx, predictor, ranking.Cohort.Frame, listed[group]); err != nil {
			return err
		}
	}
	return nil
}

func giveReasons(ctx context.Context, p *model.Predictor, frame *dataset.Frame, students []*listing.Student) error {
	rows := make([]int32, len(students))
	for i, s := range students {
		rows[i] = s.Row
	}
	// Values are read from the frame, which still knows the categories that training never saw.
	inFrame := make(map[string]int, len(frame.Features))
	for j, feature := range frame.Features {
		inFrame[feature.Name] = j
	}
	variables := byVariable(p)
	return eachBatch(ctx, p, frame, rows, func(batch int, values [][]float64) {
		for i, contributions := range values {
			student := students[batch*batchRows+i]
			student.Reasons = nil
			for _, j := range strongest(variables, contributions) {
				name := p.Features[j].Name
				at := inFrame[name]
				student.Reasons = append(student.Reasons, reason(frame.Features[at], frame.Values[at][student.Row], p.Typical[name]))
			}
		}
	})
}

// byVariable returns the indexes of each variable's features, of those that tell students apart.
func byVariable(p *model.Predictor) [][]int {
	var variables [][]int
	position := map[string]int{}
	for j, feature := range p.Features {
		if !p.TellsApart(feature) {
			continue
		}
		if _, known := position[feature.Variable]; !known {
			position[feature.Variable], variables = len(variables), append(variables, nil)
		}
		at := position[feature.Variable]
		variables[at] = append(variables[at], j)
	}
	return variables
}

// strongest finds the variables whose features together raised a score most, and returns the
// leading feature of each. Three forms of one grade would be one reason told three times.
func strongest(variables [][]int, contributions []float64) []int {
	type push struct {
		feature int
		total   float64
	}
	var pushes []push
	for _, features := range variables {
		p := push{feature: features[0]}
		for _, j := range features {
			p.total += contributions[j]
			if contributions[j] > contributions[p.feature] {
				p.feature = j
			}
		}
		if p.total > 0 {
			pushes = append(pushes, p)
		}
	}
	slices.SortStableFunc(pushes, func(a, b push) int { return cmp.Compare(b.total, a.total) })
	leading := make([]int, min(len(pushes), mostReasons))
	for i := range leading {
		leading[i] = pushes[i].feature
	}
	return leading
}

func reason(feature dataset.Feature, value float32, typical string) string {
	own := spell(feature, value)
	switch typical {
	case "":
		return feature.Label + ": " + own
	case own:
		return feature.Label + ": " + own + ", as is typical"
	}
	return feature.Label + ": " + own + "; typical " + typical
}
