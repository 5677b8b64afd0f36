package listing

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/dropout-operator/dropout-operator/engine/summary"
	"github.com/dropout-operator/dropout-operator/engine/table"
	"github.com/dropout-operator/dropout-operator/internal/engine/ranked"
)

// Series is the lists of one term as one. Its zero value has none.
type Series struct {
	// Past holds each student's first risk, and lists them if any list did while they had not left.
	Past     Past
	Outcomes map[string]bool
}

// Add takes the next list, with who left after its day.
func (s *Series) Add(list Past, leftAfter map[string]bool) {
	if s.Past == nil {
		s.Past, s.Outcomes = Past{}, map[string]bool{}
	}
	for key, verdict := range list {
		left, known := leftAfter[key]
		first, seen := s.Past[key]
		if !seen {
			first = verdict
		}
		// A student who has dropped one course may be listed for another, which does not reach that leaving.
		tooLate := s.Outcomes[key] && !left
		first.Listed = first.Listed || verdict.Listed && !tooLate
		s.Past[key] = first
		if known {
			s.Outcomes[key] = s.Outcomes[key] || left
		}
	}
}

// Highest returns the keys of so many students with the highest risks, other than those passed over.
func (p Past) Highest(count int, passed map[string]bool) []string {
	keys := slices.DeleteFunc(slices.Collect(maps.Keys(p)), func(key string) bool { return passed[key] })
	slices.SortFunc(keys, func(a, b string) int { return cmp.Or(cmp.Compare(p[b].Risk, p[a].Risk), cmp.Compare(a, b)) })
	return keys[:min(count, len(keys))]
}

// ChangesSince returns changes.csv, which names who is new since an earlier list and who has come off
// it, and their counts.
func (r *Ranking) ChangesSince(last Past) (sheet table.Sheet, changes summary.Changes) {
	for _, id := range r.Cohort.ID {
		sheet.Header = append(sheet.Header, id.Name)
	}
	sheet.Header = append(sheet.Header, "change", "why")
	sheet.Numeric = make([]bool, len(sheet.Header))
	add := func(key, change, why string) {
		sheet.Rows = append(sheet.Rows, append(strings.Split(key, ranked.KeySeparator), change, why))
	}
	for _, s := range r.Listed() {
		key := r.Cohort.Key(s.Row)
		switch verdict, scored := last[key]; {
		case verdict.Listed:
			continue
		case scored:
			add(key, "new", "was not listed")
		default:
			add(key, "new", "was not on the roster")
		}
		changes.New++
	}
	now, withheld := r.Past(), r.Cohort.Withheld
	for _, key := range slices.Sorted(maps.Keys(last)) {
		switch verdict, scored := now[key]; {
		case !last[key].Listed || verdict.Listed || withheld != nil && withheld.FromProcessing[key]:
			continue
		case scored:
			add(key, "off", "is no longer listed")
		default:
			add(key, "off", "is no longer on the roster")
			changes.Gone++
		}
		changes.Off++
	}
	return sheet, changes
}
