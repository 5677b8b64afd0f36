package check

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/engine/table"
	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/label"
	"github.com/dropout-operator/dropout-operator/internal/engine/records"
)

// The words are English, German, Portuguese and Spanish. Deaths and leaves are too few to be found
// by what followed them.
const absent = `deceased|\bdied\b|\bdead\b|\bdeath\b|verstorben|falecid|óbito|fallecid|\bon leave\b|beurlaubt`

var (
	absentNames  = regexp.MustCompile(absent)
	absentValues = regexp.MustCompile(absent + `|leave of absence|^loa$|^military (service|leave)$`)
	statusWords  = regexp.MustCompile(`status|situa[cç]|estado|withdr[ae]w|transferred|transfer out|exmatrik|\bexit\b|active\b`)
	relatives    = regexp.MustCompile(`father|mother|parent|guardian|spouse|family|vater|mutter|eltern|padre|madre|\bpai\b|\bmãe\b`)
	year         = regexp.MustCompile(`(19|20)\d\d`)
)

func wordsOf(name string) string { return strings.ReplaceAll(table.Fold(name), "_", " ") }

// namedLikeStatus reports whether a column's name suggests that it says who has gone or is away.
func namedLikeStatus(name string) bool {
	return absentNames.MatchString(wordsOf(name)) || statusWords.MatchString(wordsOf(name))
}

// UnusedStatus finds the columns of a table that say who has gone, beside a roster that ignores them.
// Skipped holds columns that the spec leaves out, and may be nil.
func (d Data) UnusedStatus(t *records.Table, skipped *records.Sheet) (f Findings) {
	o := d.Spec.Outcome
	known := slices.Concat(d.Records.Schema.KeyColumns(), d.checks().AllowColumns, []string{o.DegreeTerm, o.Date})
	// Where the spec only says who is excused or away, any other status is taken to mean enrolled.
	explained := len(o.Dropout)+len(o.Stayed)+len(o.Unresolved) > 0
	for _, c := range t.Sorted() {
		if c.Kind == table.Skipped && skipped != nil {
			c = cmp.Or(skipped.Find(c.Name), c)
		}
		isOutcome := table.Fold(c.Name) == table.Fold(o.Column)
		if isOutcome && (explained || d.Records.AsOf != "") || table.Among(known, c.Name) || relatives.MatchString(wordsOf(c.Name)) {
			continue
		}
		statuses, own := statusesOf(c)
		sortable := own && o.Column == ""
		// In a replay, a column that cannot become the outcome may tell of what happened later.
		if len(statuses.Levels) == 0 || !sortable && len(d.Records.Continuing) > 0 {
			continue
		}
		marked := d.markedAsGone(t, statuses)
		if marked == 0 {
			continue
		}
		cure := "Name their ids in the file cohort.withhold, or export one status that covers them for cohort.outcome.column"
		if sortable || isOutcome {
			cure = "Name it in cohort.outcome.column, and sort its values" + quotedStatuses(c) + " into dropout, stayed, unresolved, excused and away"
		}
		f.add(spec.CheckUnusedStatus, true, "%s: column %q looks like a status, and says that %d students of the roster have gone or are away. The manifest does not use it, so they could be listed. "+
			"%s. If it is no status, name it in cohort.checks.allowColumns, and also in cohort.exclude if it changes after a student has left", t.Name, c.Name, marked, cure)
		f[len(f)-1].Columns = []string{c.Name}
	}
	return f
}

// statusesOf reads a column as statuses, and reports whether they are the column's own values. Of
// dates and other columns with many values, only being filled in counts.
func statusesOf(c *table.Column) (statuses records.Attribute, own bool) {
	const mostCodes = 50
	named := namedLikeStatus(c.Name)
	if !records.HasValues(c) || !named && (c.Codes == nil || len(c.Levels) > label.MostStatuses) {
		return statuses, false
	}
	all := records.NewAttribute(c.Name, c, dataset.AllRows(max(len(c.Codes), len(c.Numbers)))).Respelled(table.Level)
	if c.Kind != table.Date && len(all.Levels) <= mostCodes && (!named || !slices.ContainsFunc(all.Levels, year.MatchString)) {
		return all, true
	}
	return all.Respelled(func(string) string { return "filled in" }), false
}

// quotedStatuses leaves out numbers, which may have been written Y and N.
func quotedStatuses(c *table.Column) string {
	if len(c.Levels) == 0 || len(c.Levels) > label.MostStatuses {
		return ""
	}
	return " " + badinput.Quoted(c.Levels)
}

// statusCounts are by a column's statuses, with an empty cell as the last.
type statusCounts struct {
	// roster leaves out the students who are withheld.
	roster []int
	// final are those of the earlier holders who were not there in the next term, and had no degree.
	earlier, final []int
}

func (d Data) countStatuses(t *records.Table, statuses records.Attribute) statusCounts {
	none := len(statuses.Levels)
	of := func(record int32) int {
		if t.RowOf != nil {
			record = t.RowOf[d.Records.Main().Student[record]]
		}
		if record < 0 || int(record) >= len(statuses.Codes) || statuses.Codes[record] < 0 { // a roster file lacks the skipped columns
			return none
		}
		return int(statuses.Codes[record])
	}
	roster := dataset.Filter(d.Roster, func(row int32) bool {
		return d.Withheld == nil || !d.Withheld.FromContact[d.Records.Keys[d.Student[row]]]
	})
	counts := statusCounts{tally(dataset.Gather(d.Record, roster), none+1, of), make([]int, none+1), make([]int, none+1)}
	termOf := func(enrolment int32) int32 { return d.Timeline.Places[d.Records.Enrolments[enrolment].Term].Term }
	// A student table has one value for a whole career, and term records one for each term.
	for _, career := range d.Careers {
		for e := career.Last; e >= career.First && (e == career.Last || t.RowOf == nil); e-- {
			if termOf(e) < d.Timeline.Last() {
				code := of(d.Records.RowsOf(int(e))[0])
				counts.earlier[code]++
				counts.final[code] += side(e == career.Last && !career.Graduated() || e < career.Last && termOf(e+1) > termOf(e)+1)
			}
		}
	}
	return counts
}

// markedAsGone counts the roster's students whose status says that they are absent or, where the
// outcome has no column, has gone with leaving.
func (d Data) markedAsGone(t *records.Table, statuses records.Attribute) (marked int) {
	counts, name := d.countStatuses(t, statuses), wordsOf(statuses.Name)
	ofLeavers, _ := shares(counts.final)
	ofRoster, _ := shares(counts.roster)
	ends := func(code int) bool {
		earlier := counts.earlier[code]
		return earlier >= fewestRows && float64(counts.final[code]) >= finalShare*float64(earlier) && ofLeavers[code] >= finalRatio*ofRoster[code]
	}
	// A status marks most of those who left. A dismissal, or a group of guests, is only a part of them.
	var marks float64
	for code, share := range ofLeavers {
		marks += share * float64(side(ends(code)))
	}
	for code, status := range statuses.Levels {
		flagged := absentNames.MatchString(name) && len(statuses.Levels) <= 2 && status != "0" && ofRoster[code] < 0.5
		// Graduates may have the leavers' status too, such as "inactive".
		closes := counts.final[code] >= fewestRows && ofLeavers[code] >= closingShare && ofRoster[code] <= 1-finalShare
		left := ends(code) && marks > 0.5 || (ends(code) || closes && t.RowOf != nil) && statusWords.MatchString(name+" "+status)
		if flagged || absentValues.MatchString(status) || left && d.Spec.Outcome.Column == "" {
			marked += counts.roster[code]
		}
	}
	return marked
}
