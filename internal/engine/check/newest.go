package check

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/internal/engine/feature"
	"github.com/dropout-operator/dropout-operator/internal/engine/label"
	"github.com/dropout-operator/dropout-operator/internal/engine/metric"
)

// Registration is how far the students of the newest term have registered.
type Registration int

// The stages of registration.
const (
	Closed Registration = iota
	// Open is a term that has begun while many have yet to register.
	Open
	// Early is a term still to come. Those who are about to leave will never register for it.
	Early
)

// Newest says how far registration for the newest term has come.
func (d Data) Newest() (stage Registration, f Findings) {
	stage, evidence := d.registration()
	if stage == Early && slices.Contains(d.checks().Relax, spec.CheckNewestTerm) {
		stage = Open
	}
	switch before := d.Timeline.Names[max(0, d.Timeline.Last()-1)]; stage {
	case Early:
		f.add(spec.CheckNewestTerm, false, "%s, and no results. This term and any later one are taken for early registrations and left out, so the roster is the running term, %s. "+
			"If the later term has in fact begun, name newest-term and roster-size in cohort.checks.relax.", evidence, before)
		f[0].Repairs = true
	case Open:
		f.add(spec.CheckRosterSize, true, "%s, so the list would miss those who have yet to register. Export again when registration has closed, with ids spelled as before, leading zeros included. "+
			"To list the students of %s, leave the later term out of the export.", evidence, before)
	}
	return stage, f
}

// registration compares the newest term's returning and new students with its season's usual.
func (d Data) registration() (stage Registration, evidence string) {
	now, last := d.Census.Now(), d.Timeline.Last()
	ofAll, known := d.Census.Usual(func(t label.Term) float64 { return metric.Ratio(t.Returning, t.Before) })
	if !known || d.Records.Roster != nil && d.Careers == nil {
		return Closed, ""
	}
	// The last term's degrees may be missing, or its graduates unusually many.
	ofDue, _ := d.Census.Usual(func(t label.Term) float64 { return metric.Ratio(t.Returning, t.Due) })
	returning := min(ofAll*float64(now.Before), ofDue*float64(now.Due))
	newcomers, _ := d.Census.Usual(func(t label.Term) float64 { return float64(t.Students - t.Returning) })
	evidence = fmt.Sprintf("%s has %d returning and %d new students, against a usual %.0f and %.0f", now.Name, now.Returning, now.Students-now.Returning, returning, newcomers)

	registered := min(1, float64(now.Returning)/returning)
	fewReturn := short(now.Returning, returning, returnShare, 1-min(1, ofAll))
	fewNew := short(now.Students-now.Returning, newcomers, usualShare, 1)
	unfilled := feature.Unfilled(d.Records, d.Labels, last)
	// Newcomers register last, so a term that has begun has its share of them.
	entered, due := float64(now.Students-now.Returning), registered*newcomers
	ahead := entered <= earlyShare*due && (improbablyFew(entered, due) || fewReturn && registered < earlyShare)
	switch running := len(unfilled) > 0; {
	case running && d.Records.AsOf == "" && d.Records.Roster == nil &&
		(ahead || (fewReturn || fewNew) && slices.Equal(unfilled, feature.Unfilled(d.Records, d.Labels, last-1))):
		return Early, evidence
	case (running || d.Careers != nil) && fewReturn, fewNew && (running || d.Careers != nil && !d.Census.DegreesIn() && !d.Spec.Outcome.NoGraduates):
		return Open, evidence
	}
	return Closed, ""
}

// short reports whether a count is surely under a share of the usual one. Each student who is usually
// counted adds so much variance.
func short(count int, usual, share, variance float64) bool {
	return float64(count) < share*usual && usual-float64(count) > sure*math.Sqrt(usual*max(variance, 0.1))
}

// improbablyFew reports whether a count is surely under the expected one, even where both are small.
func improbablyFew(count, expected float64) bool {
	return expected > 0 && distuv.Poisson{Lambda: expected}.CDF(count) < distuv.UnitNormal.CDF(-sure)
}
