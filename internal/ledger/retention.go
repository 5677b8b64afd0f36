package ledger

import (
	"context"
	"maps"
	"slices"
)

// Prune deletes all but the newest keep runs. It spares the published run, the standing one and
// those named, which must include the pinned and the active one.
func (l *Ledger) Prune(ctx context.Context, keep int, spare ...ID) error {
	keys, err := l.keysByRun(ctx, runsFolder)
	if err != nil || len(keys) <= keep {
		return err
	}
	latest, err := l.Latest(ctx)
	if err != nil {
		return err
	}
	runs, err := l.Manifests(ctx, slices.Collect(maps.Keys(keys))...)
	if err != nil {
		return err
	}
	for _, run := range runs[:min(keep, len(runs))] {
		delete(keys, run.ID)
	}
	for _, id := range slices.Sorted(maps.Keys(keys)) {
		if id == latest.Run || id == latest.Standing().Run || slices.Contains(spare, id) {
			continue
		}
		// The manifest goes first, so no reader meets part of a run. The next Prune finds what a fault leaves.
		if err := l.deleteAll(ctx, append([]string{l.runKey(id, ManifestFile)}, keys[id]...)); err != nil {
			return err
		}
	}
	return nil
}
