package check

import (
	"fmt"
	"strings"

	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/engine/summary"
	"github.com/dropout-operator/dropout-operator/engine/table"
	"github.com/dropout-operator/dropout-operator/internal/engine/label"
	"github.com/dropout-operator/dropout-operator/internal/engine/records"
)

// Against compares a cohort with that of the previous published run, which may be nil.
func (r Reference) Against(previous *summary.Run, s spec.Cohort, now summary.Cohort, l *label.Labels) (f Findings) {
	if previous == nil {
		return nil
	}
	if changes := changedColumns(previous.Cohort.Columns, now.Columns, s); len(changes) > 0 {
		f.add(spec.CheckChangedColumns, true, "Since the previous run, %s.", strings.Join(changes, "; "))
	}
	compare := func(what string, now, before int) {
		if tooFew(now, before) {
			f.add(spec.CheckRosterSize, true, "This export has %d %s, and the previous run's had %d. Look for a filter or an interrupted export.", now, what, before)
		}
	}
	switch term := l.Timeline.Index(previous.Cohort.RosterTerm); {
	case previous.Cohort.Shape != now.Shape:
	case now.Shape == string(records.Flat):
		compare("students to score", l.Students(l.Roster), previous.List.Roster)
		compare("rows to learn from", len(l.Labelled), previous.Cohort.Labelled)
	case term >= 0:
		// Seasons differ in size, so the previous roster is compared with its own term.
		compare("students in "+l.Census[term].Name, l.Census[term].Students, previous.List.Roster)
	}
	return r.relaxed(f)
}

// changedColumns describes the columns that were learned from, are still wanted, and have changed.
func changedColumns(previous, now []summary.Column, s spec.Cohort) (changes []string) {
	wasThere, kinds := map[string]bool{}, map[string]string{} // by folded name
	for _, column := range previous {
		wasThere[table.Fold(column.Name)] = true
	}
	var added []string
	for _, column := range now {
		name := table.Fold(column.Name)
		kinds[name] = column.Kind
		if !wasThere[name] {
			added = append(added, column.Name)
		}
	}
	uses := records.SpecUses(s, "")
	for _, before := range previous {
		switch kind, remains := kinds[table.Fold(before.Name)]; {
		case before.Role != records.RoleFeature || uses.Barred(before.Name) != "":
		case !remains:
			changes = append(changes, vanished(before.Name, added))
		case kind != before.Kind && !table.Among(s.Categorical, before.Name):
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
