package engine

import "sync"

// Stage is a part of a run.
type Stage string

// The stages, in order.
const (
	Reading    Stage = "reading"
	Validating Stage = "validating"
	Refitting  Stage = "refitting"
	Listing    Stage = "listing"
)

// Progress is how far a run has come. Done and Total count the validation's tasks.
type Progress struct {
	Stage       Stage
	Done, Total int
}

// meter reports progress from several threads, one call at a time.
type meter struct {
	mu     sync.Mutex
	report func(Progress)
	now    Progress
}

func newMeter(report func(Progress), stage Stage, tasks int) *meter {
	m := &meter{report: report, now: Progress{Total: tasks}}
	m.enter(stage)
	return m
}

func (m *meter) enter(stage Stage) { m.update(func(p *Progress) { p.Stage = stage }) }

func (m *meter) taskDone() {
	m.update(func(p *Progress) {
		p.Done++
		if p.Done == p.Total {
			p.Stage = Refitting
		}
	})
}

func (m *meter) update(change func(*Progress)) {
	m.mu.Lock()
	defer m.mu.Unlock()
	change(&m.now)
	if m.report != nil {
		m.report(m.now)
	}
}
