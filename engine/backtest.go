package engine

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/engine/summary"
	"github.com/dropout-operator/dropout-operator/internal/engine/check"
	"github.com/dropout-operator/dropout-operator/internal/engine/cohort"
	"github.com/dropout-operator/dropout-operator/internal/engine/parallel"
)

// Replay is the list that a past term would have had, compared with what then happened.
type Replay = summary.Replay

// AllTerms asks [Backtest] for every known term that has enough earlier ones to learn from.
const AllTerms = math.MaxInt

// Backtest replays the latest terms whose outcomes are known, oldest first, each from what was
// known when it ended. With AsOf set, that is the last term replayed. As in service, each term's
// run follows the last one that was not held. A column that the whole export shows to be filled in
// afterwards is repaired in every term.
func Backtest(ctx context.Context, request Request, terms int) ([]Replay, error) {
	outcomes, flaws, err := pastOutcomes(ctx, request, terms)
	if err != nil {
		return nil, err
	}
	request.Earlier, request.Checkpoints, request.flaws = nil, nil, flaws
	var replays []Replay
	for i, past := range outcomes {
		request.AsOf = past.term
		result, replay, err := past.replay(ctx, request)
		if tooEarly := terms == AllTerms && len(replays) == 0 && i < len(outcomes)-1; tooEarly && badinput.Is(err) {
			continue
		} else if err != nil {
			return nil, fmt.Errorf("as of %s: %w", past.term, err)
		}
		replays = append(replays, replay)
		if len(replay.Holds) == 0 {
			request.Earlier = []Earlier{{Summary: &result.Summary, Scores: result.Ranking.ScoreSheet().CSV()}}
		}
	}
	return replays, nil
}

func (t termOutcomes) replay(ctx context.Context, request Request) (*Result, Replay, error) {
	study, err := Prepare(ctx, request)
	if err != nil {
		return nil, Replay{}, err
	}
	result, err := study.Run(ctx)
	if err != nil {
		return nil, Replay{}, err
	}
	run, past := &result.Summary, result.Ranking.Past()
	replay := Replay{TermResult: past.Judge(t.left), Holds: run.Holds(), Repairs: run.Repairs()}
	replay.Term, replay.ExpectedCoverage, replay.CoverageRange = t.term, run.List.ExpectedCoverage, run.List.CoverageRange
	replay.Contest = contest(study.rule, study.cohort, study.cohort.Roster, t.term, past, t.left)
	if run.Selection != nil {
		replay.Selected = run.Selected
	}
	return result, replay, nil
}

// termOutcomes is who left after one term, by key.
type termOutcomes struct {
	term string
	left map[string]bool
}

func pastOutcomes(ctx context.Context, request Request, count int) ([]termOutcomes, check.Flaws, error) {
	if request.Cohort.Term == "" {
		return nil, nil, badinput.Errorf("a backtest replays terms, and this cohort has none: set cohort.term")
	}
	if count < 1 {
		return nil, nil, badinput.Errorf("a backtest needs at least one term")
	}
	ctx = parallel.WithThreads(ctx, request.Threads)
	c, err := cohort.Load(ctx, request.Source, request.Cohort, cohortOptions(Request{Cohort: request.Cohort, Earlier: request.Earlier}))
	if err != nil {
		return nil, nil, err
	}
	terms := c.KnownTerms()
	if request.AsOf != "" {
		last := slices.Index(terms, c.Spelling(request.AsOf))
		if last < 0 {
			return nil, nil, badinput.Errorf("the outcomes of term %q are not known: choose one of %q", request.AsOf, terms)
		}
		terms = terms[:last+1]
	}
	if count == AllTerms {
		count = max(1, len(terms)-1)
	}
	if len(terms) <= count {
		return nil, nil, badinput.Errorf("outcomes are known for %d terms, and a replay needs earlier ones to learn from: replay fewer than that", len(terms))
	}
	var outcomes []termOutcomes
	for _, term := range terms[len(terms)-count:] {
		outcomes = append(outcomes, termOutcomes{term, c.Outcomes(term)})
	}
	return outcomes, c.Flaws.Hindsight(), nil
}
