package listing

import (
	"strconv"

	"github.com/dropout-operator/dropout-operator/engine/summary"
	"github.com/dropout-operator/dropout-operator/internal/engine/metric"
	"github.com/dropout-operator/dropout-operator/internal/engine/ranked"
)

// Past is an earlier ranking, by each student's key.
type Past map[string]Verdict

// Verdict is what a ranking said of one student.
type Verdict struct {
	Risk   float64
	Listed bool
	Place  Place
}

// Past returns the ranking as a later run will see it.
func (r *Ranking) Past() Past {
	past := make(Past, len(r.Students))
	for _, s := range r.Students {
		past[r.Cohort.Key(s.Row)] = Verdict{s.Risk, s.Listed, s.Place}
	}
	return past
}

// ReadPast reads a scores.csv.
func ReadPast(scores []byte, grouped bool) (Past, error) {
	lines, err := ranked.Read(scores, grouped)
	if err != nil {
		return nil, err
	}
	past := make(Past, len(lines))
	for _, line := range lines {
		if past[line.Key()], err = ReadVerdict(line); err != nil {
			return nil, err
		}
	}
	return past, nil
}

// ReadVerdict reads one line of a scores.csv.
func ReadVerdict(line ranked.Line) (Verdict, error) {
	risk, err := strconv.ParseFloat(line.Cell("risk"), 64)
	if err != nil {
		return Verdict{}, ranked.ErrMalformed
	}
	return Verdict{risk, line.Cell("listed") == "true", Place(line.Cell("place"))}, nil
}

// Judge compares the ranking with who then left. Students whose outcome is unknown do not count.
func (p Past) Judge(outcomes map[string]bool) summary.TermResult {
	var verdicts []Verdict
	var left []bool
	for key, verdict := range p {
		if outcome, known := outcomes[key]; known {
			verdicts, left = append(verdicts, verdict), append(left, outcome)
		}
	}
	return Judge(verdicts, left)
}

// Judge compares each verdict with whether that student left.
func Judge(verdicts []Verdict, left []bool) summary.TermResult {
	risks, listed := make([]float64, len(left)), make([]float64, len(left))
	for i, verdict := range verdicts {
		risks[i] = verdict.Risk
		if verdict.Listed {
			listed[i] = 1
		}
	}
	byRisk := metric.Score(risks, left)
	judged := summary.TermResult{Students: byRisk.Len(), Counts: metric.Score(listed, left).At(1), ROCAUC: byRisk.ROCAUC()}
	if len(byRisk.Left) > 0 {
		judged.CaughtInTopTenth, judged.ShareFor80 = byRisk.RecallWithin(0.1), byRisk.ShareAt(byRisk.ThresholdFor(0.8))
	}
	return judged
}
