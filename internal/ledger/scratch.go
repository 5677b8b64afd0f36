package ledger

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/dropout-operator/dropout-operator/internal/storage"
)

func (l *Ledger) scratchKey(id ID, name string) string { return l.key(scratchFolder, string(id), name) }

// Checkpoints keeps a run's finished tasks, for its other shards and later attempts.
type Checkpoints struct {
	ledger         *Ledger
	id             ID
	productVersion string
}

// Checkpoints returns those that one version of the product wrote, since another may compute
// something else under the same key.
func (l *Ledger) Checkpoints(id ID, productVersion string) Checkpoints {
	return Checkpoints{l, id, productVersion}
}

// key is a digest because a task's key may hold a group's name, which can be any text.
func (c Checkpoints) key(task string) string {
	return c.ledger.scratchKey(c.id, "tasks/"+digest([]byte(c.productVersion + "\n" + task))[:32])
}

// Load returns a task's result, and whether there is one.
func (c Checkpoints) Load(ctx context.Context, task string) ([]byte, bool, error) {
	data, err := storage.ReadAll(ctx, c.ledger.store, storage.Object{Key: c.key(task)}, maxObject)
	if errors.Is(err, storage.ErrNotFound) {
		return nil, false, nil
	}
	return data, err == nil, err
}

// Save keeps a task's result.
func (c Checkpoints) Save(ctx context.Context, task string, data []byte) error {
	return c.ledger.store.Put(ctx, c.key(task), data, storage.Always)
}

// Shard is one of Count shares of a run's tasks.
type Shard struct{ Index, Count int }

// Progress is how far a run has come. A shard counts the tasks that it has done, of the whole run's.
type Progress struct {
	Stage string `json:"stage"`
	Done  int    `json:"done"`
	Total int    `json:"total"`
}

// ReportProgress records the progress of a shard or, when it is nil, of the step that writes the run.
func (l *Ledger) ReportProgress(ctx context.Context, id ID, shard *Shard, progress Progress) error {
	name := finalProgress
	if shard != nil {
		name = fmt.Sprintf("progress/%d.json", shard.Index)
	}
	return l.putJSON(ctx, l.scratchKey(id, name), progress)
}

const finalProgress = "progress.json"

// Progress returns that of the step that writes the run or, before it starts, that of the shards
// together. It is zero before any has reported.
func (l *Ledger) Progress(ctx context.Context, id ID) (Progress, error) {
	var sum Progress
	if found, err := l.readJSON(ctx, storage.Object{Key: l.scratchKey(id, finalProgress)}, &sum); found || err != nil {
		return sum, err
	}
	shards, err := l.store.List(ctx, l.scratchKey(id, "progress")+"/")
	if err != nil {
		return sum, err
	}
	for _, object := range shards {
		var shard Progress
		if _, err := l.readJSON(ctx, storage.Object{Key: object.Key}, &shard); err != nil {
			return Progress{}, err
		}
		sum = Progress{Stage: shard.Stage, Done: sum.Done + shard.Done, Total: max(sum.Total, shard.Total)}
	}
	return sum, nil
}

// Clear deletes one run's scratch objects.
func (l *Ledger) Clear(ctx context.Context, id ID) error {
	return l.clearIf(ctx, func(other ID) bool { return other == id })
}

// Sweep deletes the scratch objects of every run but the active ones. It is for the prefix's
// owner, who alone knows which those are.
func (l *Ledger) Sweep(ctx context.Context, active ...ID) error {
	return l.clearIf(ctx, func(id ID) bool { return !slices.Contains(active, id) })
}

func (l *Ledger) clearIf(ctx context.Context, unwanted func(ID) bool) error {
	keys, err := l.keysByRun(ctx, scratchFolder)
	if err != nil {
		return err
	}
	for _, id := range slices.Sorted(maps.Keys(keys)) {
		if unwanted(id) {
			if err := l.deleteAll(ctx, keys[id]); err != nil {
				return err
			}
		}
	}
	return nil
}
