package explain

import (
	"slices"
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/dropout-operator/dropout-operator/engine/summary"
	"github.com/dropout-operator/dropout-operator/internal/engine/records"
)

type group struct{ reached, missed, stayed, roster int }

// audit names the groups by number, but the last is those whose value is missing.
func audit(groups ...group) summary.Audit {
	var column records.Attribute
	var past, roster []Case
	for i, g := range groups {
		row, code := int32(i), int32(-1)
		if i < len(groups)-1 {
			code, column.Levels = row, append(column.Levels, strconv.Itoa(i))
		}
		column.Codes = append(column.Codes, code)
		past = slices.Concat(past,
			slices.Repeat([]Case{{row, true, true}}, g.reached), slices.Repeat([]Case{{row, false, true}}, g.missed), slices.Repeat([]Case{{Row: row}}, g.stayed))
		roster = append(roster, slices.Repeat([]Case{{Row: row, Listed: true}}, g.roster)...)
	}
	return Audit(column, past, roster)
}

func TestASmallGroupHidesInTheNextSmallest(t *testing.T) {
	got := audit(group{90, 10, 500, 80}, group{1, 1, 3, 2}, group{19, 29, 200, 40}, group{60, 20, 300, 0})
	type row struct {
		Values                    []string
		Unnamed, Dropouts, Roster int
		Coverage                  float64
	}
	var rows []row
	for _, g := range got.Groups {
		rows = append(rows, row{g.Values, g.Unnamed, g.Dropouts, g.Roster, g.Coverage.Value})
	}
	want := []row{{[]string{"0"}, 0, 100, 80, 0.9}, {[]string{""}, 0, 80, 0, 0.75}, {[]string{"2"}, 1, 50, 42, 0.4}}
	if diff := cmp.Diff(want, rows); diff != "" || got.CoverageGap != 0.5 || !got.Clear {
		t.Errorf("the gap is %v, clear %v\n%s", got.CoverageGap, got.Clear, diff)
	}
}

func TestAGapWithinChanceIsNotClear(t *testing.T) {
	if got := audit(group{9, 3, 50, 0}, group{6, 6, 50, 0}); got.CoverageGap != 0.25 || got.Clear {
		t.Errorf("the gap is %v, clear %v", got.CoverageGap, got.Clear)
	}
}

func TestNoSmallCountIsShownOrLeftToSubtract(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		size := rapid.IntRange(0, 30)
		groups := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) group {
			return group{size.Draw(t, "reached"), size.Draw(t, "missed"), size.Draw(t, "stayed"), size.Draw(t, "roster")}
		}), 1, 6).Draw(t, "groups")
		var dropouts, stayed, roster int
		for _, g := range groups {
			dropouts, stayed, roster = dropouts+g.reached+g.missed, stayed+g.stayed, roster+g.roster
		}
		shown, wholeRoster := audit(groups...).Groups, roster
		counts := []int{}
		for _, g := range shown {
			dropouts, stayed, roster = dropouts-g.Dropouts, stayed-(g.Students-g.Dropouts), roster-g.Roster
			if counts = append(counts, g.Dropouts, g.Students-g.Dropouts); g.Roster > 0 {
				counts = append(counts, g.Roster)
			}
		}
		if roster > 0 && roster < wholeRoster {
			counts = append(counts, roster)
		}
		if len(shown) > 0 && (dropouts != 0 || stayed != 0 || slices.Min(counts) < leastGroup) {
			t.Errorf("a reader learns the counts %v, and that %d leavers and %d stayers are in no group", counts, dropouts, stayed)
		}
	})
}
