package ledger

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/internal/storage"
)

const logFile = "publications.jsonl"

// Reason says why the published list changed.
type Reason string

// The reasons.
const (
	// Passed means that nothing held the run.
	Passed Reason = "passed"
	// Approved means that the run was held until someone approved it.
	Approved Reason = "approved"
	// Pinned means that a pin named the run.
	Pinned Reason = "pinned"
	// Withdrawn means that a pin was removed, and the list that it covered is back, if there was one.
	Withdrawn Reason = "withdrawn"
	// Imported means that the run was published before the prefix had a log.
	Imported Reason = "imported"
)

// Publication is a line of the log: from At on, Run was the published list. A term may have many.
type Publication struct {
	At     time.Time `json:"at"`
	Reason Reason    `json:"reason"`
	// Run is empty if a withdrawal left no list.
	Run ID `json:"run"`
	// Created is when the run was written.
	Created time.Time `json:"created,omitzero"`
	// Term is the scheduled term, and TermStart its beginning by the schedule of that day.
	Term      string    `json:"term,omitempty"`
	TermStart time.Time `json:"termStart,omitzero"`
	// RosterTerm is the term whose students are listed, as the records name it.
	RosterTerm string `json:"rosterTerm,omitempty"`
	// On is the list's day in a cohort with dates, and Refresh the time that asked for it, if one did.
	On      spec.Date `json:"on,omitempty"`
	Refresh time.Time `json:"refresh,omitzero"`
	// Owner and Generation are the resource's, and absent for the command line.
	Owner      string `json:"owner,omitempty"`
	Generation int64  `json:"generation,omitempty"`
}

// describe fills in what the log keeps of a run, since it outlives the run's files.
func (p *Publication) describe(run *Manifest) {
	p.Run, p.Created, p.Term, p.RosterTerm = run.ID, run.Created, run.Term, run.rosterTerm()
	p.On, p.Refresh = run.Cohort.On, run.Spec.Refresh
}

func (m *Manifest) rosterTerm() string { return cmp.Or(m.Cohort.RosterTerm, m.Spec.AsOf) }

// Earned reports whether the run was published in its own right, and not by the coming or going of a pin.
func (p Publication) Earned() bool { return p.Reason != Pinned && p.Reason != Withdrawn }

// Log is every change of the published list, oldest first. It only grows.
type Log []Publication

// Last returns the newest publication that matches.
func (log Log) Last(matches func(Publication) bool) (Publication, bool) {
	for _, p := range slices.Backward(log) {
		if matches(p) {
			return p, true
		}
	}
	return Publication{}, false
}

// Earned reports whether the run has ever been published in its own right.
func (log Log) Earned(run ID) bool {
	return slices.ContainsFunc(log, func(p Publication) bool { return p.Run == run && p.Earned() })
}

// Latest replays the log.
func (log Log) Latest() Latest {
	latest := Latest{Log: log, Terms: []Published{}}
	var unpinned []Published // the terms as they were before the pin
	starts := map[string]time.Time{}
	for _, p := range log {
		standing, entry := latest.Standing(), Published{p.Run, cmp.Or(p.Term, p.RosterTerm)}
		// A pinned run remains its term's list only if it served until another term's took over.
		if latest.Pinned && (!p.Earned() || p.Term == latest.Term || p.Term == standing.Term) {
			latest.Terms = unpinned
		}
		latest.Published, latest.Pinned, latest.BeforePin = Published{p.Run, p.Term}, p.Reason == Pinned, Published{}
		if latest.Pinned {
			latest.BeforePin, unpinned = standing, slices.Clone(latest.Terms)
		}
		if p.Reason == Withdrawn {
			continue
		}
		same := slices.IndexFunc(latest.Terms, func(t Published) bool {
			return t.Term == entry.Term || !p.TermStart.IsZero() && p.TermStart.Equal(starts[t.Term]) // or renamed
		})
		if same >= 0 {
			latest.Terms[same] = entry
		} else {
			latest.Terms = append([]Published{entry}, latest.Terms[:min(len(latest.Terms), maxTerms-1)]...)
		}
		starts[entry.Term] = p.TermStart
	}
	return latest
}

// stored is an object as it was read, and the condition under which it may be replaced.
type stored struct {
	data      []byte
	unchanged storage.Condition
}

// read begins again when the object is replaced meanwhile, as a pin can do under a Job.
func (l *Ledger) read(ctx context.Context, name string) (stored, error) {
	const attempts = 3
	for attempt := 1; ; attempt++ {
		object, err := l.store.Stat(ctx, l.key(name))
		if errors.Is(err, storage.ErrNotFound) {
			return stored{unchanged: storage.IfAbsent}, nil
		}
		if err != nil {
			return stored{}, err
		}
		data, err := storage.ReadAll(ctx, l.store, object, maxRecord)
		if !errors.Is(err, storage.ErrChanged) || attempt == attempts {
			return stored{data, storage.IfUnchanged(object)}, err
		}
	}
}

func (l *Ledger) parseLog(text []byte) (Log, error) {
	var log Log
	for line := range bytes.Lines(bytes.TrimSpace(text)) {
		var p Publication
		if json.Unmarshal(line, &p) != nil || p.Reason == "" {
			return nil, l.damaged(l.key(logFile))
		}
		log = append(log, p)
	}
	return log, nil
}

// appendLog adds lines to the log as it was read. Of two writers that read the same log, one fails.
func (l *Ledger) appendLog(ctx context.Context, to stored, added Log) error {
	text := bytes.NewBuffer(slices.Clone(bytes.TrimSpace(to.data)))
	if text.Len() > 0 {
		text.WriteByte('\n')
	}
	for _, p := range added {
		if err := json.NewEncoder(text).Encode(p); err != nil {
			return err
		}
	}
	return l.store.Put(ctx, l.key(logFile), text.Bytes(), to.unchanged)
}

// importLog makes the log of a prefix that has only a latest.json, which keeps each term's last run
// but neither times nor reasons.
func (l *Ledger) importLog(ctx context.Context, from Latest) (Log, error) {
	var log Log
	standing := from.Standing()
	standsAt := slices.IndexFunc(from.Terms, func(t Published) bool { return t.Run == standing.Run })
	for i, t := range slices.Backward(from.Terms) {
		// A pinned run ahead of the standing one is there for its pin alone.
		if !from.Pinned || t.Run != from.Run || standsAt >= 0 && i >= standsAt {
			log = append(log, Publication{Reason: Imported, Run: t.Run, Term: t.Term})
		}
	}
	if standing.Run != "" && log.Latest().Run != standing.Run {
		log = append(log, Publication{Reason: Imported, Run: standing.Run, Term: standing.Term})
	}
	if from.Pinned {
		log = append(log, Publication{Reason: Pinned, Run: from.Run, Term: from.Term})
	}
	for i := range log {
		p := &log[i]
		run, err := l.Manifest(ctx, p.Run)
		switch {
		case run != nil:
			p.describe(run)
		case err != nil && !errors.Is(err, ErrDamaged):
			return nil, err
		case p.Run.In(noTerm + "-"):
			p.Term, p.RosterTerm = "", p.Term
		}
		p.At, p.Owner = p.Created, from.Owner
	}
	return log, nil
}
