package cohort

import (
	"fmt"
	"strings"

	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/engine/summary"
	"github.com/dropout-operator/dropout-operator/engine/table"
	"github.com/dropout-operator/dropout-operator/internal/engine/cohort/check"
)

// CheckAgainst compares the cohort with that of the previous published run, which may be nil.
func (c *Cohort) CheckAgainst(previous *summary.Run) []summary.Finding {
	if previous == nil {
		return nil
	}
	var findings []summary.Finding
	if changes := c.changedColumns(previous.Cohort.Columns); len(changes) > 0 {
		findings = append(findings, c.finding(spec.CheckChangedColumns, "Since the previous run, "+strings.Join(changes, "; ")+".", true))
	}
	shrunk := func(what string, now, before int) {
		if check.TooFew(now, before) {
			findings = append(findings, c.finding(spec.CheckRosterSize, fmt.Sprintf(
				"This export has %d %s, and the previous run's had %d. Look for a filter or an interrupted export.", now, what, before), true))
		}
	}
	switch term := c.timeline.index(previous.Cohort.RosterTerm); {
	case previous.Cohort.Shape != string(c.Shape):
	case c.Shape == Flat:
		shrunk("students to score", c.Students(c.Roster), previous.List.Roster)
		shrunk("rows to learn from", len(c.Labelled), previous.Cohort.Labelled)
	case term >= 0:
		// Seasons differ in size, so the previous roster is compared with its own term.
		shrunk("students in "+c.Terms[term], c.census[term].Students, previous.List.Roster)
	}
	return findings
}

// changedColumns describes the columns that were learned from, are still wanted, and have changed.
func (c *Cohort) changedColumns(previous []summary.Column) (changes []string) {
	wasThere, kinds := map[string]bool{}, map[string]string{} // by folded name
	for _, column := range previous {
		wasThere[table.Fold(column.Name)] = true
	}
	var added []string
	for _, column := range c.Summary.Columns {
		name := table.Fold(column.Name)
		if kinds[name] = column.Kind; !wasThere[name] {
			added = append(added, column.Name)
		}
	}
	l := newLoader(nil, c.spec, Options{})
	for _, before := range previous {
		switch kind, remains := kinds[table.Fold(before.Name)]; {
		case before.Role != roleFeature || l.barred(before.Name) != "":
		case !remains:
			changes = append(changes, vanished(before.Name, added))
		case kind != before.Kind && !listed(c.spec.Categorical, before.Name):
			changes = append(changes, fmt.Sprintf("column %q has changed from %s to %s: export it as before, or exclude it", before.Name, before.Kind, kind))
		}
	}
	return changes
}

// vanished describes a column that is gone, and the added one that may have replaced it.
func vanished(name string, added []string) string {
	if match := table.Closest(name, added); match != "" {
		return fmt.Sprintf("column %q has vanished and %q is new: if they are one, add {%q: %q} to cohort.aliases", name, match, match, name)
	}
	return fmt.Sprintf("column %q has vanished: export it again, map its new name in cohort.aliases, or leave it out of cohort.include", name)
}
