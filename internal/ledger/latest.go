package ledger

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/dropout-operator/dropout-operator/internal/storage"
)

const (
	latestFile = "latest.json"
	maxTerms   = 200
)

// Latest is where the log stands, which latest.json tells other programs. The zero value means
// that nothing is published.
type Latest struct {
	Published
	// Owner is the namespace/name of the resource that publishes here. The command line is "".
	Owner string `json:"owner,omitempty"`
	// Pinned is true while the run is published only because a pin names it.
	Pinned bool `json:"pinned,omitempty"`
	// BeforePin is what was published when that pin was set, if anything was.
	BeforePin Published `json:"beforePin,omitzero"`
	// Terms holds the run last published for each term, newest term first.
	Terms []Published `json:"terms"`

	Log  Log  `json:"-"`
	Seen Seen `json:"-"`

	storedView, storedLog stored
	claimant              string
}

// Published is the run published for a term.
type Published struct {
	Run  ID     `json:"run"`
	Term string `json:"term,omitempty"`
}

// Published returns the run's entry in [Latest.Terms]. When nothing named the run's term, its
// roster's term stands in, so that runs without a schedule build on each other too.
func (m *Manifest) Published() Published { return Published{m.ID, cmp.Or(m.Term, m.Cohort.RosterTerm)} }

// Standing returns the run that is published in its own right, which a pin only covers.
func (p Latest) Standing() Published {
	if p.Pinned {
		return p.BeforePin
	}
	return p.Published
}

// Logged reports whether the prefix has a log. Until it does, Log is made from latest.json.
func (p Latest) Logged() bool { return p.storedLog.data != nil }

// Before returns the runs published for the terms before one, which may have had other names,
// newest first.
func (p Latest) Before(term string, formerNames ...string) []Published {
	at := slices.IndexFunc(p.Terms, func(t Published) bool { return t.Term == term })
	return slices.DeleteFunc(slices.Clone(p.Terms[at+1:]), func(t Published) bool { return slices.Contains(formerNames, t.Term) })
}

// Latest reads the log, and who owns the prefix.
func (l *Ledger) Latest(ctx context.Context) (Latest, error) {
	storedView, err := l.read(ctx, latestFile)
	if err != nil {
		return Latest{}, err
	}
	var view Latest
	if storedView.data != nil && json.Unmarshal(storedView.data, &view) != nil {
		return Latest{}, l.damaged(l.key(latestFile))
	}
	storedLog, err := l.read(ctx, logFile)
	if err != nil {
		return Latest{}, err
	}
	log, err := l.parseLog(storedLog.data)
	if err == nil && len(log) == 0 {
		storedLog.data = nil
		log, err = l.importLog(ctx, view)
	}
	if err != nil {
		return Latest{}, err
	}
	latest := log.Latest()
	latest.Owner, latest.storedView, latest.storedLog = view.Owner, storedView, storedLog
	_, err = l.readJSON(ctx, storage.Object{Key: l.key(seenFile)}, &latest.Seen)
	if err == nil && latest.Owner == "" {
		_, err = l.readJSON(ctx, storage.Object{Key: l.key(claimFile)}, &latest.claimant)
	}
	return latest, err
}

// Change is a decision on what to publish.
type Change struct {
	// Run is what Policy chose. Without one, only a run whose pin is gone is withdrawn.
	Run    *Manifest
	Policy Policy
	// Owner and Generation are the deciding resource's.
	Owner      string
	Generation int64
	At         time.Time
}

// missingLines returns what the stored log lacks, for a change to be in force.
func (p Latest) missingLines(c Change) Log {
	var lines Log
	if !p.Logged() {
		lines = slices.Clone(p.Log)
	}
	line, pinned := Publication{At: c.At.UTC(), Owner: c.Owner, Generation: c.Generation}, c.Policy.Pin != ""
	if c.Run != nil {
		line.describe(c.Run)
	}
	switch {
	case pinned == p.Pinned && line.Run == p.Run, c.Run == nil && (pinned || !p.Pinned):
	case pinned:
		line.Reason = Pinned
	case c.Run == nil || line.Run == p.Standing().Run:
		line.Reason = Withdrawn
	case len(c.Policy.objections(c.Run)) > 0:
		line.Reason = Approved
	default:
		line.Reason = Passed
	}
	if line.Reason != "" {
		lines = append(lines, line)
	}
	for i := range lines {
		lines[i].TermStart = c.Policy.Present.startOf(lines[i].Term).UTC()
	}
	return lines
}

// Settled reports whether [Ledger.Publish] would write nothing.
func (p Latest) Settled(c Change) bool {
	p.Owner = c.Owner
	view, _ := encodeJSON(p) // it holds only strings
	return len(p.missingLines(c)) == 0 && (len(p.Log) == 0 || bytes.Equal(view, p.storedView.data))
}

// Publish carries out a change, decided on what [Ledger.Claim] returned, unless another writer has
// come in between. It checks that the run is whole, adds a line to the log, and then brings
// latest.json up to date, which the next call does if this one dies.
func (l *Ledger) Publish(ctx context.Context, claimed Latest, c Change) (Latest, error) {
	if claimed.Settled(c) {
		return claimed, nil
	}
	if err := l.admits(claimed, c.Owner); err != nil {
		return claimed, err
	}
	if c.Run != nil && c.Run.ID != claimed.Run {
		if err := l.Verify(ctx, c.Run); err != nil {
			return claimed, err
		}
	}
	latest := claimed
	if lines := claimed.missingLines(c); len(lines) > 0 {
		if err := l.appendLog(ctx, claimed.storedLog, lines); err != nil {
			return claimed, err
		}
		if claimed.Logged() {
			lines = slices.Concat(claimed.Log, lines)
		}
		latest = lines.Latest()
	}
	if err := l.putView(ctx, latest, c.Owner, claimed.storedView); err != nil {
		return claimed, err
	}
	if claimed.claimant != "" {
		// A claim that stays behind is never read while latest.json names an owner.
		_ = l.store.Delete(ctx, l.key(claimFile))
	}
	return l.Latest(ctx)
}

func (l *Ledger) putView(ctx context.Context, view Latest, owner string, over stored) error {
	view.Owner = owner
	data, err := encodeJSON(view)
	if err != nil {
		return err
	}
	return l.store.Put(ctx, l.key(latestFile), data, over.unchanged)
}
