package model

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"gonum.org/v1/gonum/floats"

	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/learn"
	"github.com/dropout-operator/dropout-operator/internal/engine/learn/learners"
	"github.com/dropout-operator/dropout-operator/internal/engine/metric"
	"github.com/dropout-operator/dropout-operator/internal/engine/parallel"
)

// Predictor is the selected candidate, fitted.
type Predictor struct {
	Candidate string `json:"candidate"`
	Cut
	// Coverage is the share of a roster's summed risks that its list is to hold. Without it, every
	// roster is listed from Threshold.
	Coverage float64 `json:"coverage,omitempty"`
	// Uncertainty is how far a list's coverage may miss its estimate beyond chance, as a standard
	// deviation in log-odds.
	Uncertainty float64            `json:"uncertainty,omitempty"`
	Calibration metric.Calibration `json:"calibration"`
	Features    dataset.Dictionary `json:"features"`
	// Typical holds, by feature name, what a reason compares a student with. It lacks the features
	// that all students of a term share.
	Typical map[string]string `json:"typical,omitempty"`
	// Marks is nil in a model that knows only what is typical.
	Marks *Marks `json:"marks,omitempty"`
	// Members are averaged. Only a blend has more than one.
	Members []Member `json:"members"`
}

// Member is one fitted learner.
type Member struct {
	Learner string        `json:"learner"`
	Sampler string        `json:"sampler"`
	Params  learn.Setting `json:"params"`
	Model   learn.Model   `json:"model"`
}

// Cut says from which score a student is listed.
type Cut struct {
	// Threshold is the lowest score that is listed.
	Threshold float64 `json:"threshold"`
	// QuotaThresholds replace Threshold for some values of the quota column.
	QuotaThresholds map[string]float64 `json:"quotaThresholds,omitempty"`
}

// ThresholdFor returns the threshold for a value of the quota column.
func (c Cut) ThresholdFor(quota string) float64 {
	if threshold, ok := c.QuotaThresholds[quota]; ok {
		return threshold
	}
	return c.Threshold
}

// TellsApart reports whether a feature differed among the students of a term, and so can be a reason.
func (p *Predictor) TellsApart(feature dataset.Feature) bool {
	_, ok := p.Typical[feature.Name]
	return ok
}

// Score scores rows of a frame, and counts their values in categories that training never saw.
func (p *Predictor) Score(ctx context.Context, frame *dataset.Frame, rows []int32) (scores []float64, unseen int, err error) {
	const batch = 8192
	scores = make([]float64, len(rows))
	unseenIn := make([]int, (len(rows)+batch-1)/batch)
	err = parallel.For(ctx, len(unseenIn), func(b int) error {
		start, end := b*batch, min(len(rows), (b+1)*batch)
		x, unseen, err := p.Features.Encode(frame, rows[start:end])
		if err != nil {
			return err
		}
		each := make([][]float64, len(p.Members))
		for i, member := range p.Members {
			each[i] = member.Model.Score(x)
		}
		copy(scores[start:end], Blend(each))
		unseenIn[b] = unseen
		return nil
	})
	for _, n := range unseenIn {
		unseen += n
	}
	return scores, unseen, err
}

// Blend returns each row's mean score.
func Blend(members [][]float64) []float64 {
	mean := make([]float64, len(members[0]))
	for _, scores := range members {
		floats.Add(mean, scores)
	}
	for i := range mean {
		mean[i] /= float64(len(members))
	}
	return mean
}

// UnmarshalJSON hands each member's model to its learner.
func (p *Predictor) UnmarshalJSON(data []byte) error {
	type plain Predictor
	stored := struct {
		*plain
		Members []struct {
			Member
			Model json.RawMessage `json:"model"`
		} `json:"members"`
	}{plain: (*plain)(p)}
	if err := json.Unmarshal(data, &stored); err != nil {
		return err
	}
	if len(stored.Members) == 0 || len(p.Features) == 0 {
		return errors.New("a group has no members or no features")
	}
	for _, m := range stored.Members {
		learner, ok := learners.Named(m.Learner)
		if !ok {
			return fmt.Errorf("unknown learner %q", m.Learner)
		}
		var err error
		if m.Member.Model, err = learner.Decode(m.Model, p.Features.Levels()); err != nil {
			return fmt.Errorf("%s: %w", m.Learner, err)
		}
		p.Members = append(p.Members, m.Member)
	}
	return nil
}
