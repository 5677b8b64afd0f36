package engine

import (
	"fmt"
	"maps"
	"slices"

	"github.com/dropout-operator/dropout-operator/engine/listing"
	"github.com/dropout-operator/dropout-operator/internal/engine/selection"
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
	// students are those of the ranking whom it scored.
	students []*listing.Student
}

func (u *unit) published() *selection.Outcome { return u.outcomes[0] }

// scores returns its students' scores, ascending.
func (u *unit) scores() []float64 {
	scores := make([]float64, len(u.students))
	for i, student := range u.students {
		scores[i] = student.Score
	}
	slices.Sort(scores)
	return scores
}

// assign hands each unit its students.
func (s *Study) assign(ranking *listing.Ranking) {
	for _, u := range s.units {
		u.students = nil
	}
	for i := range ranking.Students {
		u := s.unitOf[ranking.Students[i].Group]
		u.students = append(u.students, &ranking.Students[i])
	}
}

// served returns the cases of a unit's own groups. The model of all rows is judged on others too.
func (s *Study) served(u *unit, cases selection.Cases) selection.Cases {
	return cases.Where(func(row int32) bool { return s.unitOf[s.cohort.GroupOf(row)] == u })
}

// plan gives each group a unit, and the small groups one together, which learns from all rows.
func (s *Study) plan() error {
	c := s.cohort
	labelled, roster := c.ByGroup(c.Labelled), c.ByGroup(c.Roster)
	groups := slices.AppendSeq(slices.Collect(maps.Keys(labelled)), maps.Keys(roster))
	slices.Sort(groups)
	pooled := &unit{}
	s.unitOf = map[string]*unit{}
	for _, group := range slices.Compact(groups) {
		u := pooled
		if group != "" && c.Leavers(labelled[group]) >= leastGroupDropouts {
			u = &unit{name: group}
			s.units = append(s.units, u)
		}
		s.unitOf[group], u.groups = u, append(u.groups, group)
	}
	if len(pooled.groups) > 0 {
		s.units, labelled[""] = append(s.units, pooled), c.Labelled
	}
	capacityShare := s.capacityShare()
	for i, u := range s.units {
		for repeat := range max(1, int(s.request.Selection.Repeats)) {
			seed := uint64(s.request.Selection.Seed) + uint64(repeat)
			plan, err := c.Plan(labelled[u.name], s.procedure.Method, seed)
			if err != nil {
				return inGroup(u.name, err)
			}
			u.problems = append(u.problems, &selection.Problem{
				Name: fmt.Sprintf("model%d-seed%d", i, seed), Cohort: c, Rows: labelled[u.name], Plan: plan, Seed: seed,
				CapacityShare: capacityShare, Incumbent: s.incumbent(u.groups[0]), TestOnly: repeat > 0,
			})
		}
		u.outcomes = make([]*selection.Outcome, len(u.problems))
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
