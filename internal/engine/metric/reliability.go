package metric

import "github.com/dropout-operator/dropout-operator/engine/summary"

// Reliability compares calibrated risks with outcomes, in up to ten bands of about equal size,
// highest risk first. Equal scores share a band, and a band holds at least 20 students if there are as many.
func (s Scored) Reliability(calibration Calibration) summary.Reliability {
	var (
		r           summary.Reliability
		start, last cut
		risks       float64
	)
	size := max(20, s.Len()/10)
	for c := range s.cuts() {
		risk, left, stayed := calibration.Risk(c.threshold), float64(c.tp-last.tp), float64(c.fp-last.fp)
		r.Brier += (left*(1-risk)*(1-risk) + stayed*risk*risk) / float64(s.Len())
		risks, last = risks+risk*(left+stayed), c
		students, remaining := c.tp+c.fp-start.tp-start.fp, s.Len()-c.tp-c.fp
		if remaining == 0 || students >= size && remaining >= max(20, size/2) {
			r.Bands = append(r.Bands, summary.Band{Students: students, Risk: risks / float64(students), Left: Wilson(c.tp-start.tp, students)})
			start, risks = c, 0
		}
	}
	return r
}
