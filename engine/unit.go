package engine

import (
	"fmt"
	"maps"
	"slices"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/engine/listing"
	"github.com/dropout-operator/dropout-operator/engine/table"
	"github.com/dropout-operator/dropout-operator/internal/engine/selection"
	"github.com/dropout-operator/dropout-operator/internal/engine/split"
)

// leastGroupDropouts is the fewest dropouts with which a group gets a model of its own.
const leastGroupDropouts = 100

// unit is one model to select, and the groups that it serves.
type unit struct {
	// name is its key in the model file: its group, or "" for the model of all rows.
	name   string
	groups []string
	// problems and results are by seed. The first is published.
	problems []*selection.Problem
	results  []*selection.Result
}

func (u *unit) published() *selection.Result { return u.results[0] }

// plan gives each group a unit, and the small groups one together, which learns from all rows.
func (s *Study) plan() error {
	c := s.cohort
	labelled, roster := c.ByGroup(c.Labelled), c.ByGroup(c.Roster)
	groups := slices.AppendSeq(slices.Collect(maps.Keys(labelled)), maps.Keys(roster))
	slices.Sort(groups)
	pooled := &unit{}
	for _, group := range slices.Compact(groups) {
		u := pooled
		if group != "" && c.Leavers(labelled[group]) >= leastGroupDropouts {
			u = &unit{name: group}
			s.units = append(s.units, u)
		}
		u.groups = append(u.groups, group)
	}
	if len(pooled.groups) > 0 {
		s.units, labelled[""] = append(s.units, pooled), c.Labelled
	}
	capacityShare := s.limits().FilledShare(s.RosterSize())
	for i, u := range s.units {
		for repeat := range max(1, int(s.request.Selection.Repeats)) {
			seed := uint64(s.request.Selection.Seed) + uint64(repeat)
			plan, err := split.New(c.Labels, labelled[u.name], s.procedure.Method, seed)
			if err != nil {
				return inGroup(u.name, err)
			}
			u.problems = append(u.problems, &selection.Problem{
				Name: fmt.Sprintf("model%d-seed%d", i, seed), Cohort: c, Rows: labelled[u.name], Plan: plan, Seed: seed,
				CapacityShare: capacityShare, Incumbent: s.incumbent(u.groups[0]), TestOnly: repeat > 0,
			})
		}
		u.results = make([]*selection.Result, len(u.problems))
	}
	return nil
}

func (s *Study) limits() listing.Limits {
	asked := s.request.Selection
	return listing.Limits{Capacity: asked.Capacity, Quotas: asked.Quotas, Confidence: asked.Confidence.Share(), Fill: s.procedure.FillsCapacity(), Seed: asked.Seed, Lottery: asked.Lottery}
}

// checkQuotas refuses a quota for a value that no row has, which would otherwise limit nobody.
func (s *Study) checkQuotas() error {
	quotas := s.request.Selection.Quotas
	if quotas == nil {
		return nil
	}
	for _, value := range slices.Sorted(maps.Keys(quotas.Values)) {
		if !slices.ContainsFunc(s.cohort.Quota.Levels, func(level string) bool { return table.Level(level) == table.Level(value) }) {
			return badinput.Errorf("selection.quotas.values names %q, which no row of column %q holds: spell it as the file does", value, quotas.Column)
		}
	}
	return nil
}

func inGroup(group string, err error) error {
	if group == "" || err == nil {
		return err
	}
	return fmt.Errorf("group %q: %w", group, err)
}

// Tasks is the number of the validation's tasks: one per model, seed, fold and sampler.
func (s *Study) Tasks() int {
	count := 0
	for _, u := range s.units {
		for _, problem := range u.problems {
			count += s.procedure.TaskCount(problem)
		}
	}
	return count
}
