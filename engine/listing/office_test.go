package listing

import (
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"github.com/dropout-operator/dropout-operator/engine/summary"
	"github.com/dropout-operator/dropout-operator/engine/table"
	"github.com/dropout-operator/dropout-operator/internal/engine/cohort"
	"github.com/dropout-operator/dropout-operator/internal/engine/label"
	"github.com/dropout-operator/dropout-operator/internal/engine/records"
)

// invented returns a ranking of students with falling risks, of whom the first third are listed.
func invented(ids records.Key, term string, random *rand.Rand) *Ranking {
	r := &Ranking{Cohort: &cohort.Cohort{Labels: &label.Labels{}, ID: ids, Summary: summary.Cohort{RosterTerm: term}}}
	size, level := len(ids[0].Codes), 0.4+0.3*random.Float64()
	for i := range size {
		risk := level * math.Exp(-4*float64(i)/float64(size))
		r.Students = append(r.Students, Student{
			Row: int32(i), Rank: i + 1, Score: risk, Risk: risk, Listed: i < size/3, Quota: strconv.Itoa(i % 3), tieBreak: random.Uint64(),
		})
	}
	return r
}

func numbered(count int) records.Key {
	return records.Key{records.Encode("id", count, func(i int32) string { return fmt.Sprint("s", i) })}
}

// The offices differ in size and in their number of terms. Each reaches its riskiest students more
// often, a few students who are not listed as well, and never learns some outcomes.
func TestTheLotterysIntervalHoldsTheTrueEffect(t *testing.T) {
	const offices = 200
	for _, kept := range []float64{0, 0.4} { // the share of reached leavers whom counselling keeps
		random, held, found := rand.New(rand.NewPCG(7, uint64(10*kept))), 0, 0
		for range offices {
			var draws []summary.Draw
			var r *Ranking
			ids, truth, pooled := numbered(300+random.IntN(1500)), 0.0, 0.0
			for term := range 2 + random.IntN(7) {
				r = invented(ids, strconv.Itoa(term), random)
				r.draw(Limits{Lottery: "40%"})
				outcomes := map[string]bool{}
				for _, s := range slices.Concat(r.Placed(Drawn), r.Placed(NotDrawn)) {
					reach := map[bool]float64{true: 0.6 + s.Risk, false: 0.1}
					if random.Float64() < 0.95 {
						outcomes[r.Cohort.Key(s.Row)] = random.Float64() < s.Risk*(1-kept*reach[s.Listed])
						truth, pooled = truth+s.Risk*kept*(reach[true]-reach[false]), pooled+1
					}
				}
				draw := r.Past().Draw(outcomes, nil)
				draw.Term = r.Cohort.Summary.RosterTerm
				draws = append(draws, draw)
			}
			effect := r.Pool(draws).Effect
			if effect.Low <= truth/pooled && truth/pooled <= effect.High {
				held++
			}
			if effect.Low > 0 {
				found++
			}
		}
		t.Logf("counselling keeps %v: the interval holds the truth in %d of %d offices, and is above 0 in %d", kept, held, offices, found)
		if held < offices*90/100 || kept > 0 && found < offices/3 {
			t.Fail()
		}
	}
}

func TestADrawKeepsEachQuotasSizeAndSparesTheTop(t *testing.T) {
	ids, random := numbered(900), rand.New(rand.NewPCG(1, 1))
	r, again := invented(ids, "1", random), invented(ids, "2", rand.New(rand.NewPCG(1, 1)))
	r.draw(Limits{Lottery: "9000"})
	again.draw(Limits{Lottery: "9000"})
	for quota, students := range byQuota(r.Listed()) {
		if len(students) != 100 {
			t.Errorf("quota %s has %d places", quota, len(students))
		}
	}
	same := 0
	for i, s := range r.Students {
		if inDraw := s.Place != ""; inDraw != (i >= 150 && i < 450) || !inDraw && s.Listed != (i < 150) {
			t.Fatalf("rank %d has the place %q, and listed is %v", s.Rank, s.Place, s.Listed)
		}
		if s.Place != "" && s.Place == again.Students[i].Place {
			same++
		}
	}
	if same < 120 || same > 180 {
		t.Errorf("%d of 300 students fare alike in two terms", same)
	}
}

func TestTheLotterySaysHowManyMoreTermsItNeeds(t *testing.T) {
	term := func(name string) summary.Draw {
		return summary.Draw{Term: name, Drawn: summary.Half{Students: 200, Left: 30}, NotDrawn: summary.Half{Students: 200, Left: 50}}
	}
	// Where a fifth leave, 5 points either way take 492 students in each half.
	for want, draws := range map[int][]summary.Draw{2: {term("1"), term("1")}, 1: {term("1"), term("2")}, 0: {term("1"), term("2"), term("3")}} {
		if l := new(Ranking).Pool(draws); l.MoreTerms != want || regexp.MustCompile("^Being listed helped: .* 10.0 fewer left").MatchString(l.Verdict()) != (want == 0) {
			t.Errorf("with %d more terms to go it needs %d, and says: %s", want, l.MoreTerms, l.Verdict())
		}
	}
}

func TestCounsellingThatWorksLeavesTheCoverageWithoutHelp(t *testing.T) {
	past, outcomes, reached := Past{}, map[string]bool{}, map[string]bool{}
	for i := range 200 { // 40 of the listed 100 would leave and 10 of the others, but all 50 who are reached stay
		key, listed := strconv.Itoa(i), i < 100
		past[key] = Verdict{Risk: map[bool]float64{true: 0.4, false: 0.1}[listed], Listed: listed}
		outcomes[key] = i >= 80 && i < 110
		if i < 60 {
			reached[key] = i < 50
		}
	}
	c := past.Contacts(outcomes, reached)
	if plain := past.Judge(outcomes).Recall; plain > 0.67 || math.Abs(c.CoverageWithoutHelp-0.8) > 1e-9 || c.Reached.Stayed() != 50 || c.TriedInVain != 10 || c.NotReached.Left != 20 {
		t.Errorf("coverage is %v, and the contacts are %+v", plain, c)
	}
}

func TestAnyValueMakesASafeFolderOfItsOwn(t *testing.T) {
	values := []string{"", "_unassigned", ".", "..", "a/b", "a_b", "a-b", "a b", "a--b", "*", "${aws:username}", "con", "nul.txt", "Müller", "Muller", "김", "이", "007", "7", "a."}
	random, pieces := rand.New(rand.NewPCG(3, 4)), slices.Clone(values)
	for range 3000 {
		value := ""
		for range 1 + random.IntN(12) {
			value += pieces[random.IntN(len(pieces))]
		}
		values = append(values, value, FolderOf(value))
	}
	safe, owner := regexp.MustCompile(`^(_unassigned|[a-z0-9]([a-z0-9._@-]{0,62}[a-z0-9])?)$`), map[string]string{}
	for _, value := range values {
		folder := FolderOf(value)
		if other, taken := owner[folder]; !safe.MatchString(folder) || taken && other != table.Fold(value) {
			t.Fatalf("%q gets the folder %q, which %q has", value, folder, other)
		}
		owner[folder] = table.Fold(value)
	}
	if got := FolderOf(" A.Lee@Example.edu ") + " " + FolderOf("Ann Núñez"); !regexp.MustCompile(`^a.lee@example.edu ann-nunez--[0-9a-f]{16}$`).MatchString(got) {
		t.Errorf("the folders are %s", got)
	}
}

func TestARiskNeverReadsAsCertainty(t *testing.T) {
	for risk, want := range map[float64]string{0: "under 1%", 0.014: "about 1%", 0.099: "about 10%", 0.33: "about 35%", 0.899: "about 90%", 1: "over 90%"} {
		if got := Roughly(risk); got != want {
			t.Errorf("%v reads %q", risk, got)
		}
	}
}
