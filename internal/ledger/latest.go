package ledger

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/internal/storage"
)

const (
	latestFile = "latest.json"
	claimFile  = "claim"
	maxTerms   = 200
)

// ErrOwned means that the prefix is another resource's. It is bad input.
var ErrOwned = badinput.Errorf("the prefix has another owner")

// Latest is latest.json. The zero value means that nothing is published.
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

	stored storage.Condition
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

// Settled reports whether [Ledger.Publish] would change nothing.
func (p Latest) Settled(owner string, run *Manifest, pinned bool) bool {
	if run == nil {
		return pinned || !p.Pinned
	}
	return p.Run == run.ID && p.Owner == owner && p.Pinned == pinned
}

// Before returns the runs published for the terms before this one, newest first.
func (p Latest) Before(term string) []Published { return p.Terms[p.index(term)+1:] }

func (p Latest) index(term string) int {
	return slices.IndexFunc(p.Terms, func(t Published) bool { return t.Term == term })
}

func (p Latest) termsWith(entry Published) []Published {
	if i := p.index(entry.Term); i >= 0 {
		return slices.Replace(slices.Clone(p.Terms), i, i+1, entry)
	}
	return append([]Published{entry}, p.Terms[:min(len(p.Terms), maxTerms-1)]...)
}

// termsUnpinned forgets a pinned run that gives way to an earlier term's, or to none. It is
// withdrawn, so no later run may take it for its term's list.
func (p Latest) termsUnpinned(next *Manifest) []Published {
	return slices.DeleteFunc(slices.Clone(p.Terms), func(t Published) bool {
		return t.Run == p.Run && t.Run != p.Standing().Run && (next == nil || p.index(next.Published().Term) > p.index(t.Term))
	})
}

// Latest reads latest.json.
func (l *Ledger) Latest(ctx context.Context) (Latest, error) {
	object, err := l.store.Stat(ctx, l.key(latestFile))
	if errors.Is(err, storage.ErrNotFound) {
		return Latest{stored: storage.IfAbsent}, nil
	}
	if err != nil {
		return Latest{}, err
	}
	latest := Latest{stored: storage.IfUnchanged(object)}
	_, err = l.readJSON(ctx, object, &latest)
	return latest, err
}

// Claim returns latest.json if the prefix is the owner's to write, and [ErrOwned] if not. A
// resource takes over from the command line, never from another resource. It must claim before it
// starts a run, or the prefix's real owner would find that run and publish it.
func (l *Ledger) Claim(ctx context.Context, owner string) (Latest, error) {
	latest, err := l.Latest(ctx)
	if err == nil && latest.Owner == "" {
		if err = l.claimUnpublished(ctx, owner); err == nil {
			// Another owner may have published, and so withdrawn its claim, since the first look.
			latest, err = l.Latest(ctx)
		}
	}
	if err == nil && latest.Owner != "" && latest.Owner != owner {
		err = l.owned(latestFile, latest.Owner)
	}
	return latest, err
}

func (l *Ledger) claimUnpublished(ctx context.Context, owner string) error {
	var claimant string
	found, err := l.readJSON(ctx, storage.Object{Key: l.key(claimFile)}, &claimant)
	switch {
	case err != nil || claimant == owner:
		return err
	case found:
		return l.owned(claimFile, claimant)
	}
	data, err := encodeJSON(owner)
	if err != nil {
		return err
	}
	return l.store.Put(ctx, l.key(claimFile), data, storage.IfAbsent)
}

func (l *Ledger) owned(file, owner string) error {
	return fmt.Errorf("%w: %s names the DropoutSelection %.320q; publish elsewhere or, if that resource is gone, delete this object",
		ErrOwned, l.store.URI(l.key(file)), owner)
}

// Publish points latest.json at a run, after checking that the run is whole. Given no run, it only
// withdraws one whose pin is gone.
func (l *Ledger) Publish(ctx context.Context, owner string, run *Manifest, pinned bool) (Latest, error) {
	old, err := l.Claim(ctx, owner)
	if err != nil || old.Settled(owner, run, pinned) {
		return old, err
	}
	latest := Latest{Owner: owner, Pinned: pinned, Terms: old.Terms}
	if pinned {
		latest.BeforePin = old.Standing()
	} else {
		latest.Terms = old.termsUnpinned(run)
	}
	if run != nil {
		if err := l.Verify(ctx, run); err != nil {
			return old, err
		}
		latest.Published, latest.Terms = Published{run.ID, run.Term}, latest.termsWith(run.Published())
	}
	data, err := encodeJSON(latest)
	if err != nil {
		return old, err
	}
	if err := l.store.Put(ctx, l.key(latestFile), data, old.stored); err != nil {
		return old, err
	}
	if old.Owner != owner {
		// A claim that stays behind is never read while latest.json names an owner.
		_ = l.store.Delete(ctx, l.key(claimFile))
	}
	return latest, nil
}
