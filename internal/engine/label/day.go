package label

import (
	"slices"

	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/records"
	"github.com/dropout-operator/dropout-operator/internal/engine/timeline"
)

// statusesOnDay returns the statuses as they were known on the list's day.
func statusesOnDay(r *records.Records, terms *timeline.Regular, statuses []status) []status {
	if r.Moment == nil || statuses == nil {
		return statuses
	}
	holder, _ := r.Find(r.Schema.Outcome.Column)
	dates, running := r.Days(r.Schema.Outcome.Date), firstRunning(r, terms)
	dated, statuses := dates != nil, slices.Clone(statuses)
	latest := make([]int32, len(r.Keys))
	for _, e := range r.Enrolments {
		latest[e.Student] = e.Term
	}
	for row, student := range holder.Student {
		term := terms.Places[latest[student]].Term
		if r.Schema.Shape == records.ByTerm {
			term = holder.Term[row]
		}
		switch {
		case !r.Moment.Asked:
		case dated && !dataset.Missing(dates[row]):
			if dates[row] > r.Moment.On {
				statuses[row] = unresolved
			}
		case statuses[row] == exempt: // it is no outcome to foresee, and may be from before the day
		case term == terms.Last() && r.AsOf != "", term < terms.Last() && term >= running:
			statuses[row] = unresolved
		}
		// Where leaving has a date, a result need not be in for a student to have stayed so far.
		if dated && r.Schema.Shape == records.ByTerm && term < terms.Last() && statuses[row] == unresolved {
			statuses[row] = stayed
		}
	}
	return statuses
}

// firstRunning returns the first term that may not have ended on the list's day, since terms can
// overlap: somebody has left about as late in their term. Its undated statuses may be from later.
func firstRunning(r *records.Records, terms *timeline.Regular) int32 {
	first := terms.Last()
	if r.Schema.Shape != records.ByTerm {
		return first
	}
	var longest float32
	for row, date := range r.Days(r.Schema.Outcome.Date) {
		if date <= r.Moment.On {
			longest = max(longest, date-terms.Starts[r.Main().Term[row]])
		}
	}
	// Later than a year, a date is a correction and says nothing of a term's length.
	const year, lastWeeks = 365, 14
	for first > 0 && r.Moment.On-terms.Starts[first-1] <= min(longest+lastWeeks, year) {
		first--
	}
	return first
}

// presence tells who was there on the list's day of each term.
type presence struct {
	*records.Records
	labels *Labels
	// registered is by row of the main table, and ended by row of the outcome's. Either may be nil.
	registered, ended []float32
}

// onDay keeps the rows of students who had registered by the list's day of their term, and had not gone.
func (l *Labels) onDay(r *records.Records, o Rules) {
	if !r.Schema.Dated {
		return
	}
	p := presence{r, l, r.Days(r.Schema.RegistrationDate), endings(r, o)}
	l.Labelled, l.Roster = dataset.Filter(l.Labelled, p.has), dataset.Filter(l.Roster, p.has)
	if p.ended == nil {
		return
	}
	l.leftOn = map[timeline.Enrolment]float32{}
	statuses, _ := readStatuses(r, o.Outcome) // they have been read without fault
	for i, e := range regular(r, l.Timeline) {
		_, rows := r.Locate(o.Outcome.Column, r.RowsOf(int(i)))
		for _, row := range rows {
			if row >= 0 && statuses != nil && statuses[row] == left {
				l.leftOn[e] = max(l.leftOn[e], p.ended[row])
			}
		}
	}
}

// endings returns the outcome's dates, except those of statuses which say that a student is enrolled.
func endings(r *records.Records, o Rules) []float32 {
	dates := r.Days(o.Outcome.Date)
	if _, c := r.Find(o.Outcome.Column); dates != nil && c != nil && c.Codes != nil {
		statuses, _ := readStatuses(r, o.Outcome)
		for row, status := range statuses {
			if status == unresolved && c.Codes[row] >= 0 {
				dates[row] = dataset.NaN
			}
		}
	}
	return dates
}

func (p presence) has(row int32) bool {
	l := p.labels
	rows, term := []int32{l.Record[row]}, l.Term[row]
	if l.Enrolment != nil {
		rows = p.RowsOf(int(l.Enrolment[row]))
	}
	holder, _ := p.Find(p.Schema.Outcome.Date)
	return slices.ContainsFunc(rows, func(record int32) bool {
		// Whoever is in the latest export has registered, even if after the last of its events.
		if p.registered != nil && term < l.Timeline.Last() && p.registered[record] > l.Timeline.Cut(term) {
			return false
		}
		if holder != nil && holder.RowOf != nil { // a student table tells of the end of the last term
			record = holder.RowOf[l.Student[row]]
			if record < 0 || l.Careers[l.Student[row]].Last != l.Enrolment[row] {
				return true
			}
		}
		return p.ended == nil || !(p.ended[record] <= l.Timeline.Cut(term))
	})
}

// OutcomesAfter is [Labels.Outcomes] for a list that was made on a day: leaving by then does not count.
func (l *Labels) OutcomesAfter(term string, day float32) map[string]bool {
	at, outcomes := l.Timeline.Index(term), l.Outcomes(term)
	for e, leftOn := range l.leftOn {
		if key := l.keys[e.Student]; e.Term == at && leftOn <= day && outcomes[key] {
			outcomes[key] = false
		}
	}
	return outcomes
}
