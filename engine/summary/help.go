package summary

import (
	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// Contacts is what the office did with a past list, and what became of the students. Who is reached
// is no matter of chance, so the differences between these groups are not an effect of counselling.
type Contacts struct {
	// Reached and NotReached divide the listed students.
	Reached    Fate `json:"reached"`
	NotReached Fate `json:"notReached"`
	// TriedInVain counts those of NotReached whom the office tried to reach.
	TriedInVain int `json:"triedInVain"`
	// ReachedUnlisted were reached although they were not on the list.
	ReachedUnlisted Fate `json:"reachedUnlisted"`
	// CoverageWithoutHelp is the list's coverage had the students who were reached left as often as
	// their risks said. Counselling that works lowers the plain coverage, and not this one.
	CoverageWithoutHelp float64 `json:"coverageWithoutHelp"`
}

// Fate is what became of some students.
type Fate struct {
	Students int `json:"students"`
	Left     int `json:"left"`
	// Expected is the sum of their risks.
	Expected float64 `json:"expected"`
}

// Add counts one student.
func (f *Fate) Add(risk float64, left bool) {
	f.Students, f.Expected = f.Students+1, f.Expected+risk
	if left {
		f.Left++
	}
}

// Stayed counts those who did not leave.
func (f Fate) Stayed() int { return f.Students - f.Left }

// Lottery is the draws for the last places of the lists, and what they show together.
type Lottery struct {
	// Places is how many of this list's were drawn.
	Places int `json:"places"`
	// Draws are those whose outcomes are known, newest first. Each run hands them on to the next.
	Draws []Draw `json:"draws,omitempty"`
	// Effect is by how much being listed lowered the share who left. It is nil without such draws.
	Effect *Estimate `json:"effect,omitempty"`
	// MoreTerms is how many more draws must have their outcomes before the interval is narrow enough
	// to go by: a quarter of the share who leave, either way.
	MoreTerms int `json:"moreTerms"`
}

// Draw is one list's lottery.
type Draw struct {
	Run      string `json:"run,omitempty"`
	Term     string `json:"term,omitempty"`
	Drawn    Half   `json:"drawn"`
	NotDrawn Half   `json:"notDrawn"`
}

// Half is those of a draw's winners, or of its losers, whose outcome is known.
type Half struct {
	Students int `json:"students"`
	Left     int `json:"left"`
	// Reached counts those whom cohort.contacts says the office reached.
	Reached int `json:"reached,omitempty"`
}

func (h Half) plus(other Half) Half {
	return Half{h.Students + other.Students, h.Left + other.Left, h.Reached + other.Reached}
}

// Pooled adds up the draws.
func (l *Lottery) Pooled() (all Draw) {
	for _, d := range l.Draws {
		all.Drawn, all.NotDrawn = all.Drawn.plus(d.Drawn), all.NotDrawn.plus(d.NotDrawn)
	}
	return all
}

// Verdict says whether being listed helps, or how long it will take to tell.
func (l *Lottery) Verdict() string {
	p := message.NewPrinter(language.English)
	wait := p.Sprintf("It is too early to say whether being listed helps: that takes the outcomes of about %d more terms' draws of this size.", l.MoreTerms)
	switch {
	case l.MoreTerms == 1:
		wait = "It is too early to say whether being listed helps: that takes the outcomes of about one more term's draw of this size."
	case l.MoreTerms == 0 && l.Effect == nil:
		return "The list is too short for a draw, so nothing will show whether being listed helps."
	}
	if l.Effect == nil {
		return wait
	}
	students := func(share float64) string {
		if share < 0 {
			return p.Sprintf("%.1f more", -100*share)
		}
		return p.Sprintf("%.1f fewer", 100*share)
	}
	found := p.Sprintf("of every 100 students near the cut, %s left when they were listed (95%% interval: %s to %s).",
		students(l.Effect.Value), students(l.Effect.Low), students(l.Effect.High))
	switch {
	case l.MoreTerms > 0:
		return wait + " So far, " + found
	case l.Effect.Low > 0:
		return "Being listed helped: " + found
	case l.Effect.High < 0:
		return "Being listed did harm: " + found
	}
	return "Being listed made no clear difference: " + found
}
