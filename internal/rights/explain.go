package rights

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/dropout-operator/dropout-operator/engine/listing"
	"github.com/dropout-operator/dropout-operator/engine/model"
	"github.com/dropout-operator/dropout-operator/internal/engine/explain"
	"github.com/dropout-operator/dropout-operator/internal/engine/ranked"
	"github.com/dropout-operator/dropout-operator/internal/ledger"
)

// Explanation is all that one run says of one student.
type Explanation struct {
	Run     ledger.ID `json:"run"`
	Term    string    `json:"term,omitempty"`
	Created time.Time `json:"created"`
	Group   string    `json:"group,omitempty"`
	// Rank is among Of students, who are the group's if there is one.
	Rank   int           `json:"rank"`
	Of     int           `json:"of"`
	Score  float64       `json:"score"`
	Risk   float64       `json:"risk"`
	Listed bool          `json:"listed"`
	Place  listing.Place `json:"place,omitempty"`
	// Cut is nil if it went by a quota that the run did not keep for this student.
	Cut *Cut `json:"cut,omitempty"`
	// Reasons and Carried are what the list showed the adviser.
	Reasons []string        `json:"reasons,omitempty"`
	Carried []explain.Datum `json:"carried,omitempty"`
	// Account is nil for a run without features.csv.
	*explain.Account
}

// Cut is what it took to be listed.
type Cut struct {
	Score float64 `json:"score"`
	Risk  float64 `json:"risk"`
}

// Explain returns what a run says of the student with these ids, or nil if it did not score them.
func Explain(ctx context.Context, book *ledger.Ledger, run *ledger.Manifest, id []string) (*Explanation, error) {
	key, ranks := strings.Join(id, ranked.KeySeparator), map[string]int{}
	lineIn := func(name string) (*ranked.Line, error) {
		sheet, err := book.ReadFile(ctx, run, name)
		if err != nil {
			return nil, err
		}
		lines, err := ranked.Where(sheet, run.Groups != nil, func(line ranked.Line) bool {
			ranks[line.Group] = max(ranks[line.Group], line.Rank)
			return line.Key() == key
		})
		if err != nil {
			return nil, fmt.Errorf("%s: %w", book.URI(run.ID, name), err)
		} else if len(lines) == 0 {
			return nil, nil
		}
		return &lines[0], nil
	}
	scored, err := lineIn(ledger.ScoresFile)
	if scored == nil {
		return nil, err
	}
	verdict, err := listing.ReadVerdict(*scored)
	if err != nil {
		return nil, err
	}
	e := &Explanation{
		Run: run.ID, Term: run.Published().Term, Created: run.Created, Group: scored.Group, Rank: scored.Rank, Of: ranks[scored.Group],
		Score: scored.Score, Risk: verdict.Risk, Listed: verdict.Listed, Place: verdict.Place,
	}
	file, predictor, err := predictorOf(ctx, book, run, scored.Group)
	if err != nil {
		return nil, err
	}
	listed, err := lineIn(ledger.ListFile)
	if err != nil {
		return nil, err
	} else if listed != nil {
		e.show(*listed, file.Layout.Carry)
	}
	if file.Quotas == nil {
		e.Cut = &Cut{predictor.Threshold, predictor.Calibration.Risk(predictor.Threshold)}
	}
	if _, kept := run.Files[ledger.FeaturesFile]; !kept {
		return e, nil
	}
	features, err := lineIn(ledger.FeaturesFile)
	if features == nil {
		return e, err
	}
	if threshold, err := strconv.ParseFloat(features.Cell(listing.ThresholdColumn), 64); err == nil {
		e.Cut = &Cut{threshold, predictor.Calibration.Risk(threshold)}
	}
	e.Account, err = explain.Recount(predictor, file.Layout.Labels, features.Cell)
	return e, err
}

// show adds what a line of the list shows.
func (e *Explanation) show(line ranked.Line, carried []string) {
	if reasons := line.Cell("reasons"); reasons != "" {
		e.Reasons = strings.Split(reasons, " | ")
	}
	for _, column := range carried {
		e.Carried = append(e.Carried, explain.Datum{Feature: column, Value: line.Cell(column)})
	}
}

func predictorOf(ctx context.Context, book *ledger.Ledger, run *ledger.Manifest, group string) (*model.File, *model.Predictor, error) {
	data, err := book.ReadFile(ctx, run, ledger.ModelFile)
	if err != nil {
		return nil, nil, err
	}
	file, err := model.Decode(data)
	if err != nil {
		return nil, nil, err
	}
	predictor, err := file.Groups.For(group)
	return file, predictor, err
}
