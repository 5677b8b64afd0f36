package listing

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"strconv"
	"strings"

	"github.com/dropout-operator/dropout-operator/engine/summary"
	"github.com/dropout-operator/dropout-operator/internal/engine/cohort"
	"github.com/dropout-operator/dropout-operator/internal/engine/formula"
	"github.com/dropout-operator/dropout-operator/internal/engine/metric"
)

// Past is an earlier ranking, by each student's key.
type Past map[string]Verdict

// Verdict is what a ranking said of one student.
type Verdict struct {
	Risk   float64
	Listed bool
}

// Past returns the ranking as a later run will see it.
func (r *Ranking) Past() Past {
	past := make(Past, len(r.Students))
	for _, s := range r.Students {
		past[r.Cohort.Key(s.Row)] = Verdict{s.Risk, s.Listed}
	}
	return past
}

// ReadPast reads a scores.csv, which ends in the four columns rank, score, listed and risk.
func ReadPast(scores []byte, grouped bool) (Past, error) {
	reader := csv.NewReader(bytes.NewReader(bytes.TrimPrefix(scores, []byte("\ufeff"))))
	header, err := reader.Read()
	if err != nil {
		return nil, err
	}
	first, rank := 0, len(header)-4
	if grouped {
		first = 1
	}
	if rank <= first || header[rank] != "rank" {
		return nil, errors.New("its header is not that of a scores.csv")
	}
	past := Past{}
	for {
		record, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return past, nil
		} else if err != nil {
			return nil, err
		}
		risk, err := strconv.ParseFloat(record[rank+3], 64)
		if err != nil {
			return nil, errors.New("a risk is not a number")
		}
		for i, cell := range record[first:rank] {
			record[first+i] = formula.Unguard(cell)
		}
		past[strings.Join(record[first:rank], cohort.KeySeparator)] = Verdict{risk, record[rank+2] == "true"}
	}
}

// Judge compares the ranking with who then left. Students whose outcome is unknown do not count.
func (p Past) Judge(outcomes map[string]bool) summary.TermResult {
	var risks, listed []float64
	var left []bool
	for key, verdict := range p {
		if outcome, known := outcomes[key]; known {
			onList := 0.0
			if verdict.Listed {
				onList = 1
			}
			risks, listed, left = append(risks, verdict.Risk), append(listed, onList), append(left, outcome)
		}
	}
	ranked := metric.Score(risks, left)
	judged := summary.TermResult{Students: ranked.Len(), Counts: metric.Score(listed, left).At(1), ROCAUC: ranked.ROCAUC()}
	if len(ranked.Left) > 0 {
		judged.CaughtInTopTenth, judged.ShareFor80 = ranked.RecallWithin(0.1), ranked.ShareAt(ranked.ThresholdFor(0.8))
	}
	return judged
}
