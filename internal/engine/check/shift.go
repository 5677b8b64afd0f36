package check

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/engine/summary"
	"github.com/dropout-operator/dropout-operator/engine/table"
	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/feature"
	"github.com/dropout-operator/dropout-operator/internal/engine/metric"
	"github.com/dropout-operator/dropout-operator/internal/engine/parallel"
	"github.com/dropout-operator/dropout-operator/internal/engine/records"
	"github.com/dropout-operator/dropout-operator/internal/engine/timeline"
)

// reference is the known rows that the roster should resemble.
type reference struct {
	rows []int32
	left []bool
	// weights give the rows the roster's mix of newer and older students, and add up to 1.
	weights []float64
	bins    int
}

// reference takes the latest known terms of the roster's season, or of any if that has none.
func (d Data) reference() reference {
	const terms, enoughLeavers = 3, 100
	rows := dataset.Filter(d.Labelled, func(row int32) bool { return d.Timeline.InSeason(d.Term[row]) })
	if len(rows) == 0 {
		rows = d.Labelled
	}
	leavers := tally(dataset.Filter(rows, func(row int32) bool { return d.Left[row] }), len(d.Census), func(row int32) int { return int(d.Term[row]) })
	from, taken, left := len(leavers), 0, 0
	for from > 0 && (taken < terms || left < enoughLeavers) {
		from--
		taken, left = taken+min(1, leavers[from]), left+leavers[from]
	}
	r := reference{rows: sample(dataset.Filter(rows, func(row int32) bool { return int(d.Term[row]) >= from }))}
	r.left, r.bins = dataset.Gather(d.Left, r.rows), min(mostBins, max(2, d.Leavers(r.rows)/leaversPerBin))
	then, now := tally(r.rows, seniorities, d.seniority), tally(d.Roster, seniorities, d.seniority)
	for _, row := range r.rows {
		r.weights = append(r.weights, metric.Ratio(now[d.seniority(row)], then[d.seniority(row)]))
	}
	floats.Scale(1/floats.Sum(r.weights), r.weights)
	return r
}

const seniorities = 8

// seniority counts a history's student's earlier enrolments, up to a limit.
func (d Data) seniority(row int32) int {
	if d.Careers == nil {
		return 0
	}
	return min(seniorities-1, int(d.Enrolment[row]-d.Careers[d.Student[row]].First))
}

// Shifted finds the columns by which the roster seems far safer or riskier than its predecessors.
// One that is filled in afterwards marks yesterday's leavers and not yet today's, and one that is
// incomplete marks students who are not leaving.
func (d Data) Shifted(ctx context.Context) (Flaws, error) {
	if len(d.Roster) < fewestRows || d.Leavers(d.Labelled) < fewestRows || d.finalStatus() {
		return nil, nil
	}
	reference, roster := d.reference(), sample(d.Roster)
	flaws := make(Flaws, len(d.Frame.Direct))
	err := parallel.For(ctx, len(flaws), func(i int) error {
		flaws[i] = d.shift(d.Frame.Direct[i], reference, roster)
		return nil
	})
	return append(slices.DeleteFunc(flaws, func(f Flaw) bool { return f.Column == "" }), d.runningFigures()...), err
}

func (d Data) shift(direct feature.Direct, r reference, roster []int32) Flaw {
	f, values := d.Frame.Features[direct.Feature], d.Frame.Values[direct.Feature]
	r = r.recording(values, d.Term)
	if !slices.Contains(r.left, true) {
		return Flaw{}
	}
	then, now := dataset.Gather(values, r.rows), dataset.Gather(values, roster)
	flaw := Flaw{Check: spec.CheckShiftedColumns, Column: direct.Column, Repair: d.repairOf(direct.Column)}
	// A result that is not in yet is empty or 0.
	void := func(value float32) bool { return dataset.Missing(value) || value == 0 && !f.Categorical && !f.YesNo }
	voidThen, voidNow := r.share(then, void), metric.Share(now, void)
	riskThen, riskNow, surely := r.impliedRisks(then, now, f.Levels)
	// Late dates can make the roster seem riskier by as much as missing ones make it seem safer.
	if _, c := d.Records.Find(direct.Column); !surely && c != nil && c.Kind == table.Date {
		riskThen, riskNow, surely = r.impliedRisks(filledIn(then), filledIn(now), nil)
	}
	shape := d.Records.Schema.Shape
	limit := shiftOdds[shape]
	if direct.OfEvents && riskNow > riskThen {
		limit = eventOdds
	}
	switch {
	case flaw.Repair == Delay && voidThen < 0.5 && voidNow-voidThen >= pendingShare && surelyDiffers(voidNow, voidThen, len(now)):
		flaw.Evidence = fmt.Sprintf("it is empty or 0 for %s of the roster, against %s of those before", summary.Percent(voidNow), summary.Percent(voidThen))
	case surely && exceeds(max(riskNow, riskThen), min(riskNow, riskThen), limit):
		flaw.Evidence = fmt.Sprintf("going by it alone, %s of the roster would leave, against %s of those before", summary.Percent(riskNow), summary.Percent(riskThen))
	default:
		return Flaw{}
	}
	// Another scale or coding, and a column that gives the outcome away, are for the user to mend.
	rescaled := shape != records.Flat && !d.movesOn(direct) && NewRange(f, then, nil).Outside(f, slices.DeleteFunc(now, void))
	if leak, _ := d.leakOf(direct, d.leakRows()); leak != "" || rescaled {
		return Flaw{}
	}
	flaw.Incomplete = flaw.Repair == Delay && riskNow > riskThen
	// Dropouts finish sooner, so the finished are no fair sample whatever the columns.
	if shape == records.Flat && riskNow > riskThen {
		flaw.Repair = Hold
	}
	return flaw
}

// recording keeps the terms in which a column has any value, since a source may have begun lately.
func (r reference) recording(values []float32, terms []int32) reference {
	var recorded [timeline.MostTerms]bool
	for _, row := range r.rows {
		recorded[terms[row]] = recorded[terms[row]] || !dataset.Missing(values[row])
	}
	kept := dataset.RowsWhere(len(r.rows), func(i int32) bool { return recorded[terms[r.rows[i]]] })
	r.rows, r.left, r.weights = dataset.Gather(r.rows, kept), dataset.Gather(r.left, kept), dataset.Gather(r.weights, kept)
	floats.Scale(1/floats.Sum(r.weights), r.weights)
	return r
}

func (r reference) share(values []float32, holds func(float32) bool) (share float64) {
	for i, value := range values {
		share += r.weights[i] * float64(side(holds(value)))
	}
	return share
}

// impliedRisks bins a column, and returns the mean of the bins' leaving rates in the reference and on the
// roster, and whether they surely differ.
func (r reference) impliedRisks(then, now []float32, levels []string) (riskThen, riskNow float64, surely bool) {
	b := newBins(then, levels, r.bins)
	binned, before := b.of(then, levels), make([]float64, b.count())
	for i, bin := range binned {
		before[bin] += r.weights[i]
	}
	rates := b.rates(binned, r.left)
	roster, students := shares(b.tally(b.of(now, levels)))
	riskThen, varianceThen := rates.implied(before)
	riskNow, varianceNow := rates.implied(roster)
	// Chance decides who is on either side. It also decides each bin's rate, which counts for less
	// because a model would believe that rate too.
	variance := max(varianceThen*floats.Dot(r.weights, r.weights)+varianceNow/students, rates.variance(before, roster)/4)
	return riskThen, riskNow, math.Abs(riskNow-riskThen) > sure*math.Sqrt(variance)
}
