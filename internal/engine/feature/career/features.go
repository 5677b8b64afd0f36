package career

import (
	"fmt"
	"math"
	"slices"

	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
)

// statistic is one way to sum up a student's values so far.
type statistic struct {
	name, label string
	of          func(values []float32) float64
}

var (
	statChange     = statistic{"change", "latest change", change}
	statGain       = statistic{"change", "added in the latest term", change}
	statMean       = statistic{"mean", "average so far", Mean}
	statRecent     = statistic{"recent", "recent average", recent}
	statLowest     = statistic{"lowest", "lowest so far", lowest}
	statHighest    = statistic{"highest", "highest so far", highest}
	statSpread     = statistic{"spread", "variation between terms", spread}
	statTrend      = statistic{"trend", "trend per term", trend}
	statAgainstOwn = statistic{"against own", "against own earlier average", againstOwn}
	statEarliest   = statistic{"first", "in the first term", earliest}
	statPerTerm    = statistic{"per term", "per term enrolled", perTerm}
	statChanges    = statistic{"changes", "times changed", changes}
	statUnchanged  = statistic{"unchanged", "terms unchanged", unchangedFor}
)

// differences words the statistics whose sign is their meaning, by name.
var differences = map[string]dataset.Wording{
	statChange.name:     {Rise: "rose by {amount} from the term before", Fall: "fell by {amount} from the term before"},
	statTrend.name:      {Rise: "has been rising by {amount} a term", Fall: "has been falling by {amount} a term"},
	statAgainstOwn.name: {Rise: "is {amount} above their own earlier average", Fall: "is {amount} below their own earlier average"},
}

// against words the difference between two things.
func against(subject, other string) (rise, fall string) {
	return subject + " is {amount} above " + other, subject + " is {amount} below " + other
}

// treatment returns how many of a series' latest terms become features, and what is derived from it.
func (r *Recipe) treatment(s Series, kind Dynamics) (terms int, derived []statistic) {
	switch {
	case kind == Constant || kind == Copy:
		return 0, nil
	case kind == Fixed:
		return 1, nil
	case r.Plain:
		return r.Window, nil
	case s.Categorical:
		return 2, []statistic{statChanges, statUnchanged}
	case s.Brief || kind == Flag:
		return 2, []statistic{statMean, statRecent}
	case kind == Cumulative:
		return 1, []statistic{statGain, statPerTerm, statEarliest}
	case kind == Persistent:
		return 2, []statistic{statChange, statTrend, statEarliest}
	}
	return r.Window, []statistic{statChange, statMean, statRecent, statLowest, statHighest, statSpread, statTrend, statAgainstOwn}
}

func (b *builder) addSeries(s Series) {
	s.Topic = b.topic(s)
	b.addAs(s, b.Dynamics[s.Name])
}

// topic is shared by a part and its whole.
func (r *Recipe) topic(s Series) string {
	for _, pair := range r.Pairs {
		if pair.Part && (pair.A == s.Name || pair.B == s.Name) {
			return pair.B
		}
	}
	return ""
}

func (b *builder) addAs(s Series, kind Dynamics) {
	terms, derived := b.treatment(s, kind)
	values := b.known(s)
	over := func(of func([]float32) float64) func(int32) float64 {
		return func(step int32) float64 { return of(values[b.first[step] : step+1]) }
	}
	for back := range min(terms, b.Window) {
		f := s.feature(fmt.Sprint(back+1), s.when(back))
		if back == 0 {
			f.Name = s.Name
		}
		f.Categorical, f.YesNo, f.Levels = s.Categorical, s.YesNo, s.Levels
		if s.Fall != "" {
			f.Rise, f.Fall = s.Rise+" "+s.when(back), s.Fall+" "+s.when(back)
		}
		b.add(f, over(ago(back)))
	}
	for _, stat := range derived {
		f := s.feature(stat.name, stat.label)
		f.Share = s.Share || s.YesNo
		if words, signed := differences[stat.name]; signed && kind != Cumulative { // a total always rises
			f.Rise, f.Fall = s.Label+" "+words.Rise, s.Label+" "+words.Fall
		}
		b.add(f, over(stat.of))
	}
}

func (s Series) feature(name, label string) dataset.Feature {
	return dataset.Feature{
		Name: s.Name + "@" + name, Label: s.Label + ", " + label, Variable: s.Variable, PerTerm: true,
		Wording: dataset.Wording{Share: s.Share, Topic: s.Topic},
	}
}

// when names the term of the latest known value, or of one further back.
func (s Series) when(back int) string {
	if s.Late {
		back++
	}
	switch back {
	case 0:
		return "this term"
	case 1:
		return "last term"
	}
	return fmt.Sprintf("%d terms ago", back)
}

func (b *builder) addPairs() {
	for _, pair := range b.Pairs {
		x, okX := b.series(pair.A)
		y, okY := b.series(pair.B)
		if !okX || !okY {
			continue
		}
		combine := func(sign, words string, operation func(x, y float32) float32) Series {
			s := Series{
				Name: x.Name + sign + y.Name, Label: x.Label + words + y.Label, Variable: x.Variable,
				Late: x.Late || y.Late, Brief: true, Values: make([]float32, len(x.Values)),
			}
			for v := range s.Values {
				s.Values[v] = operation(x.Values[v], y.Values[v])
			}
			return s
		}
		difference := combine(" - ", " minus ", func(x, y float32) float32 { return x - y })
		difference.Rise, difference.Fall = against(x.Label, y.Label)
		b.addAs(difference, Fixed)
		if !pair.Part {
			continue
		}
		share := combine(" / ", " as a share of ", func(x, y float32) float32 {
			if y == 0 {
				return dataset.NaN
			}
			return x / y
		})
		share.Share = true
		if b.Dynamics[x.Name] == Cumulative {
			b.addAs(share, Fixed)
		} else {
			b.addAs(share, Varying)
		}
	}
}

// enrolment describes a feature that comes from when a student was enrolled.
func enrolment(label string) dataset.Feature {
	return dataset.Feature{Name: "(" + label + ")", Label: label, Variable: label}
}

func (b *builder) addEnrolment() {
	term := func(step int32) float64 { return float64(b.at(step).Term) }
	enrolled := func(step int32) float64 { return float64(step - b.first[step] + 1) }
	b.add(enrolment("terms enrolled"), enrolled)
	b.add(enrolment("terms skipped"), func(step int32) float64 { return term(step) - term(b.first[step]) + 1 - enrolled(step) })
	if b.Plain {
		return
	}
	b.add(enrolment("terms away before this one"), func(step int32) float64 {
		if step == b.first[step] {
			return math.NaN()
		}
		return term(step) - term(step-1) - 1
	})
	b.add(enrolment("terms enrolled without a break"), func(step int32) float64 {
		from := step
		for from > b.first[step] && term(from-1) == term(from)-1 {
			from--
		}
		return float64(step - from + 1)
	})
	b.add(enrolment("year"), func(step int32) float64 { return b.Years[b.at(step).Term] })
	levels := slices.Compact(slices.Sorted(slices.Values(b.Seasons)))
	season := func(label string, step func(int32) int32) {
		f := enrolment(label)
		f.Categorical, f.Levels = true, levels
		b.add(f, func(now int32) float64 { return float64(slices.Index(levels, b.Seasons[b.at(step(now)).Term])) })
	}
	if b.Seasonal {
		season("season", func(step int32) int32 { return step })
		season("season of entry", func(step int32) int32 { return b.first[step] })
	}
}

// addMinorTerms describes what a student did in summers and the like.
func (b *builder) addMinorTerms() {
	if !b.MinorTerms {
		return
	}
	// latest is the student's latest minor enrolment within a year, or -1.
	latest, count := make([]int32, len(b.enrolment)), make([]float64, len(b.enrolment))
	for step, now := range b.enrolment {
		latest[step] = -1
		for v := now - 1; v >= 0 && b.Enrolments[v].Student == b.Enrolments[now].Student; v-- {
			if !b.Enrolments[v].Minor {
				continue
			}
			count[step]++
			if latest[step] < 0 && b.Years[b.Enrolments[now].Term]-b.Years[max(0, b.Enrolments[v].Term)] <= 1 {
				latest[step] = v
			}
		}
	}
	b.add(enrolment("minor terms enrolled"), func(step int32) float64 { return count[step] })
	for _, s := range b.Series {
		if s.Categorical || s.Brief || b.Dynamics[s.Name] != Varying {
			continue
		}
		b.add(s.feature("minor", "in the past year's minor term"), func(step int32) float64 {
			if latest[step] < 0 {
				return math.NaN()
			}
			return float64(s.Values[latest[step]])
		})
	}
}
