package engine

import (
	"fmt"
	"maps"
	"slices"

	"github.com/dropout-operator/dropout-operator/engine/selection"
)

// leastGroupDropouts is the fewest dropouts with which a group gets a model of its own.
const leastGroupDropouts = 100

// unit is one model to select, and the groups that it serves.
type unit struct {
	// name is its key in the model file: its group, or "" for the model of all rows.
	name   string
	groups []string
	// problems and outcomes are by seed. The first is published.
	problems []*selection.Problem
	outcomes []*selection.Outcome
}

func (u *unit) published() *selection.Outcome { return u.outcomes[0] }

func (u *unit) serves(group string) bool { return slices.Contains(u.groups, group) }

// plan gives each group a unit, and the small groups one together, which learns from all rows.
func (s *Study) plan() ([]*unit, error) {
	c := s.cohort
	labelled, roster := c.ByGroup(c.Labelled), c.ByGroup(c.Roster)
	groups := slices.AppendSeq(slices.Collect(maps.Keys(labelled)), maps.Keys(roster))
	slices.Sort(groups)
	var units []*unit
	pooled := &unit{}
	for _, group := range slices.Compact(groups) {
		if group != "" && c.Leavers(labelled[group]) >= leastGroupDropouts {
			units = append(units, &unit{name: group, groups: []string{group}})
		} else {
			pooled.groups = append(pooled.groups, group)
		}
	}
	if len(pooled.groups) > 0 {
		units, labelled[""] = append(units, pooled), c.Labelled
	}
	capacityShare := s.capacityShare()
	for i, u := range units {
		for repeat := range max(1, int(s.request.Selection.Repeats)) {
			seed := uint64(s.request.Selection.Seed) + uint64(repeat)
			plan, err := c.Plan(labelled[u.name], s.procedure.Method, seed)
			if err != nil {
				return nil, inGroup(u.name, err)
			}
			u.problems = append(u.problems, &selection.Problem{
				Name: fmt.Sprintf("model%d-seed%d", i, seed), Cohort: c, Rows: labelled[u.name], Plan: plan, Seed: seed,
				CapacityShare: capacityShare, Incumbent: s.incumbent(u.groups[0]), TestOnly: repeat > 0,
			})
		}
		u.outcomes = make([]*selection.Outcome, len(u.problems))
	}
	return units, nil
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
