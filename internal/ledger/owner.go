package ledger

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
)

const (
	claimFile = "claim"
	seenFile  = "seen.json"
)

// ErrOwned means that the prefix is another resource's. It is bad input.
var ErrOwned = badinput.Errorf("the prefix has another owner")

// Holder returns the resource that owns the prefix or has claimed it, if any.
func (p Latest) Holder() string { return cmp.Or(p.Owner, p.claimant) }

func (l *Ledger) admits(latest Latest, owner string) error {
	holder := latest.Holder()
	if holder == "" || holder == owner {
		return nil
	}
	cure := "publish elsewhere or, if this resource replaces that one, name it in publish.formerOwner"
	if owner == "" {
		cure = "write elsewhere, with --out"
	}
	return fmt.Errorf("%w: %s belongs to the DropoutSelection %.320q; %s", ErrOwned, l.store.URI(l.key()), holder, cure)
}

// Claim makes the prefix the owner's to write, or returns [ErrOwned]. A resource takes over from
// the command line, which is "", and from the former owner that it names. It must claim before it
// starts a run, or the prefix's real owner would find that run and publish it.
func (l *Ledger) Claim(ctx context.Context, latest Latest, owner, formerOwner string) (Latest, error) {
	holder := latest.Holder()
	if holder == owner || holder != "" && holder != formerOwner {
		return latest, l.admits(latest, owner)
	}
	var err error
	if latest.Owner != "" {
		err = l.putView(ctx, latest, owner, latest.storedView)
	} else {
		err = l.putClaim(ctx, owner, holder)
	}
	if err != nil {
		return latest, err
	}
	// Another owner may have published, and so withdrawn its claim, since the first look.
	now, err := l.Latest(ctx)
	if err != nil {
		return latest, err
	}
	return now, l.admits(now, owner)
}

// putClaim leaves alone a claim that a third resource has made meanwhile.
func (l *Ledger) putClaim(ctx context.Context, owner, over string) error {
	old, err := l.read(ctx, claimFile)
	var claimant string
	if err != nil || json.Unmarshal(old.data, &claimant) == nil && claimant != over {
		return err
	}
	data, err := encodeJSON(owner)
	if err != nil {
		return err
	}
	return l.store.Put(ctx, l.key(claimFile), data, old.unchanged)
}

// Release gives up the owner's claim, if it has one. It is for a resource that has no run here,
// finished or not, so that it is in no successor's way.
func (l *Ledger) Release(ctx context.Context, latest Latest, owner string) error {
	if latest.claimant != owner {
		return nil
	}
	return l.store.Delete(ctx, l.key(claimFile))
}

// Seen is what the owner remembers of its manifest, because no later manifest says it.
type Seen struct {
	// Rerun is the last request for a rerun. It holds when the annotation is removed.
	Rerun string `json:"rerun,omitempty"`
	// Cron is the schedule's expression and time zone, and CronSince when they were first seen.
	Cron      string    `json:"cron,omitempty"`
	CronSince time.Time `json:"cronSince,omitzero"`
}

// Remember replaces [Latest.Seen]. It is for the prefix's owner.
func (l *Ledger) Remember(ctx context.Context, latest Latest, seen Seen) error {
	if seen == latest.Seen {
		return nil
	}
	return l.putJSON(ctx, l.key(seenFile), seen)
}
