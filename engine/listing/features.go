package listing

import (
	"strconv"

	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
)

// ThresholdColumn is the column of features.csv that holds the score from which the student's group
// and quota were listed.
const ThresholdColumn = "(threshold)"

// FeaturesCSV is features.csv: all that the model was given about each student of the roster, from
// which their score can be explained after the snapshot is gone.
func (r *Ranking) FeaturesCSV() []byte {
	columns := append(r.ranked(), column{ThresholdColumn, true, func(s *Student) string {
		return exact(r.Cuts[r.Predictors.Serving(s.Group)].ThresholdFor(s.Quota))
	}})
	for j, feature := range r.Cohort.Frame.Features {
		values := r.Cohort.Frame.Values[j]
		columns = append(columns, column{feature.Name, !feature.Categorical, func(s *Student) string {
			switch value := values[s.Row]; {
			case dataset.Missing(value):
				return ""
			case feature.Categorical:
				return feature.Levels[int(value)]
			default:
				return strconv.FormatFloat(float64(value), 'g', -1, 32)
			}
		}})
	}
	return sheetOf(columns, nil).CSVOf(func(yield func([]string) bool) {
		for _, s := range r.everyone() {
			if !yield(rowOf(columns, s)) {
				return
			}
		}
	})
}
