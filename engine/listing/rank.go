package listing

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"maps"
	"slices"
	"strconv"

	"github.com/dropout-operator/dropout-operator/engine/model"
	"github.com/dropout-operator/dropout-operator/internal/engine/cohort"
)

// Student is one student of the roster.
type Student struct {
	// Row is the student's highest-risk row in the cohort.
	Row          int32
	Group, Quota string
	// Rank starts at 1 in each group.
	Rank        int
	Score, Risk float64
	Listed      bool
	// Place is empty when the cut alone decided.
	Place Place
	// Reasons are what raised a listed student's score most, in plain words.
	Reasons []string
	// ListedBefore is true when the last published list held the student too.
	ListedBefore bool

	tieBreak uint64
}

// Ranking is a scored roster, by group and then by rank. Each student is in it once.
type Ranking struct {
	Cohort     *cohort.Cohort
	Predictors model.Predictors
	// Cuts holds each predictor's thresholds, under its name in Predictors.
	Cuts     map[string]model.Cut
	Students []Student
	// Unseen counts the roster's values in categories that training never saw.
	Unseen int
	// HasPrevious is true when there is an earlier list for ListedBefore to refer to.
	HasPrevious bool

	hasPlaces bool // whether anything but the cut could decide
}

func (r *Ranking) everyone() []*Student {
	students := make([]*Student, len(r.Students))
	for i := range students {
		students[i] = &r.Students[i]
	}
	return students
}

// ScoredBy returns the students of one predictor.
func (r *Ranking) ScoredBy(name string) []*Student {
	return slices.DeleteFunc(r.everyone(), func(s *Student) bool { return r.Predictors.Serving(s.Group) != name })
}

// rank scores the cohort's roster, and lists nobody yet.
func rank(ctx context.Context, c *cohort.Cohort, predictors model.Predictors, seed int64) (*Ranking, error) {
	r := &Ranking{Cohort: c, Predictors: predictors, Cuts: map[string]model.Cut{}}
	byGroup := c.ByGroup(c.Roster)
	position := map[int32]int{} // of each student in r.Students
	for _, group := range slices.Sorted(maps.Keys(byGroup)) {
		predictor, err := predictors.For(group)
		if err != nil {
			return nil, err
		}
		scores, unseen, err := predictor.Score(ctx, c.Frame, byGroup[group])
		if err != nil {
			return nil, err
		}
		r.Unseen += unseen
		for i, row := range byGroup[group] {
			s := Student{Row: row, Group: group, Quota: c.QuotaOf(row), Score: scores[i], Risk: predictor.Calibration.Risk(scores[i]), tieBreak: tieBreak(c, row, seed)}
			if at, seen := position[c.Student[row]]; !seen {
				position[c.Student[row]] = len(r.Students)
				r.Students = append(r.Students, s)
			} else if byRisk(&s, &r.Students[at]) < 0 {
				r.Students[at] = s
			}
		}
	}
	slices.SortFunc(r.Students, func(a, b Student) int {
		return cmp.Or(cmp.Compare(a.Group, b.Group), cmp.Compare(b.Score, a.Score), cmp.Compare(a.tieBreak, b.tieBreak))
	})
	for i := range r.Students {
		r.Students[i].Rank = 1
		if i > 0 && r.Students[i].Group == r.Students[i-1].Group {
			r.Students[i].Rank = r.Students[i-1].Rank + 1
		}
	}
	return r, nil
}

// byRisk puts the higher risk first. Risks, unlike scores, compare across groups.
func byRisk(a, b *Student) int {
	return cmp.Or(cmp.Compare(b.Risk, a.Risk), cmp.Compare(b.Score, a.Score), cmp.Compare(a.tieBreak, b.tieBreak))
}

// tieBreak is a seeded hash of the id, so that neither the outcome nor the order of ids decides among
// equal scores. Without ids it is of the row's place in the roster, which is sorted by content.
func tieBreak(c *cohort.Cohort, row int32, seed int64) uint64 {
	key := c.Key(row)
	if !c.HasIDs() {
		place, _ := slices.BinarySearch(c.Roster, row)
		key = strconv.Itoa(place)
	}
	sum := sha256.Sum256(append(binary.BigEndian.AppendUint64(nil, uint64(seed)), key...))
	return binary.BigEndian.Uint64(sum[:])
}
