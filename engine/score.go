package engine

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/engine/listing"
	"github.com/dropout-operator/dropout-operator/engine/model"
	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/engine/summary"
	"github.com/dropout-operator/dropout-operator/internal/engine/cohort"
	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/explain"
	"github.com/dropout-operator/dropout-operator/internal/engine/feature/career"
	"github.com/dropout-operator/dropout-operator/internal/engine/parallel"
	"github.com/dropout-operator/dropout-operator/internal/engine/records"
)

// Roster is students to score with a published model.
type Roster struct {
	Source Source
	// Path has the snapshot's columns, and may lack the outcome. For a history it holds term records,
	// and Students is the student table, if the model used one.
	Path, Students string
	// Tables gives the path of each further table that the model learned from, by its name. They must be whole.
	Tables map[string]string
	// Withhold is as cohort.withhold, and is needed if the model's run had one.
	Withhold string
	Format   spec.Format
	// Relax names checks that only report, beside those that the model's run relaxed.
	Relax []spec.Check
	// Whole says that these are all the students of a term. They then get a cut of their own, by the
	// model's coverage, capacity and quotas.
	Whole bool
	// Complete says that the term records reach back to each student's entry, however short they look.
	Complete bool
}

// Score lists students with a published model. Each is listed if their score would have made the
// published list, whoever else is scored with them, unless they are a whole roster.
// A column on another scale or coding than in training is bad input, unless that check is relaxed.
// The reasons, which take longer than the scores, are left to [Explain].
func Score(ctx context.Context, m *model.File, roster Roster) (*listing.Ranking, summary.List, error) {
	ctx = parallel.WithThreads(ctx, 0)
	if m.Withholds && roster.Withhold == "" {
		return nil, summary.List{}, badinput.Errorf("the model's run kept some students off the list: give the file cohort.withhold too, with --withhold")
	}
	layout := m.Layout
	layout.Relax = slices.Concat(layout.Relax, roster.Relax)
	files := records.Request{Source: roster.Source, Path: roster.Path, Students: roster.Students, Withhold: roster.Withhold, Format: roster.Format}
	for name, path := range roster.Tables {
		files.Tables = append(files.Tables, spec.Table{Name: name, Path: path})
	}
	c, err := layout.Roster(ctx, files, func(students int) bool { return roster.Whole || 2*students >= m.Roster })
	if err != nil {
		return nil, summary.List{}, err
	}
	for _, finding := range c.Findings {
		if finding.Holds {
			return nil, summary.List{}, badinput.Errorf("%s: %s If they are right, relax the check (--relax %s)", roster.Path, finding.Message, finding.Check)
		}
	}
	if short := shortCareers(c, m); short != "" && !roster.Complete {
		if c.Students(c.Roster) >= fewNewcomers {
			return nil, summary.List{}, badinput.Errorf("%s: %s Add their earlier terms or, if they have none, give --complete-records", roster.Path, short)
		}
		c.Findings = append(c.Findings, summary.Finding{Check: string(spec.CheckOutsideTraining), Message: short + " If they have earlier terms, add those."})
	}
	var list *listing.List
	if roster.Whole {
		list, err = listing.Make(ctx, c, m.Groups, limitsOf(m))
	} else {
		list, err = listing.Apply(ctx, c, m.Groups, m.Seed)
	}
	if err != nil {
		return nil, summary.List{}, err
	}
	return list.Ranking, list.Summary, nil
}

func limitsOf(m *model.File) listing.Limits {
	return listing.Limits{Capacity: m.Capacity, Quotas: m.Quotas, Confidence: m.Confidence, Fill: m.Fill, Seed: m.Seed}
}

// fewNewcomers is the size from which a batch of late enrolments is unlikely to hold only newcomers.
const fewNewcomers = 30

// shortCareers describes term records that may lack the students' earlier terms: nobody has as many
// terms as the typical student in training had. Otherwise it returns "".
func shortCareers(c *cohort.Cohort, m *model.File) string {
	at := slices.IndexFunc(c.Frame.Features, func(f dataset.Feature) bool { return f.Name == career.TermsEnrolled })
	if at < 0 || len(c.Roster) == 0 {
		return ""
	}
	longest, typical := float64(slices.Max(dataset.Gather(c.Frame.Values[at], c.Roster))), 0.0
	for _, predictor := range m.Groups {
		terms, _ := strconv.ParseFloat(predictor.Typical[career.TermsEnrolled], 64) // absent when all had equally many
		typical = max(typical, terms)
	}
	if longest >= typical {
		return ""
	}
	return fmt.Sprintf("These students are scored as newcomers: the most terms that any of them has is %.0f, while the typical student in training had %.0f.", longest, typical)
}

// Explain gives the listed students of a scored roster their reasons.
func Explain(ctx context.Context, ranking *listing.Ranking) error {
	return explain.Reasons(parallel.WithThreads(ctx, 0), ranking)
}
