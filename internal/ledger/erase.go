package ledger

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/internal/storage"
)

const erasuresFile = "erasures.jsonl"

// ErrNoRuns means that nothing was ever written under the prefix. It is bad input.
var ErrNoRuns = badinput.Errorf("there are no runs there")

// Erasure is a line of erasures.jsonl. It says that students were erased, and not who they were.
type Erasure struct {
	At time.Time `json:"at"`
	// Students counts those asked for, whether or not any file named them.
	Students int `json:"students"`
	// Runs and Files count those that were rewritten, and OldVersions the remnants that were deleted.
	Runs        int `json:"runs"`
	Files       int `json:"files"`
	OldVersions int `json:"oldVersions"`
}

// Redact returns a file without some students' rows, or the same bytes if it has none. The run is
// nil when the file's manifest is missing or damaged.
type Redact func(run *Manifest, name string, data []byte) ([]byte, error)

// Erase redacts every run and the published copies, deletes all scratch objects and old versions,
// and then records the erasure. Every run stays whole at every step, so it can be stopped and repeated.
func (l *Ledger) Erase(ctx context.Context, record Erasure, redact Redact) (Erasure, error) {
	keys, err := l.keysByRun(ctx, runsFolder)
	if err != nil {
		return record, err
	}
	// An offer in scratch goes first, or a later attempt would unpack it over the redacted files.
	if err := l.Sweep(ctx); err != nil {
		return record, err
	}
	for _, id := range slices.Sorted(maps.Keys(keys)) {
		files, err := l.redactRun(ctx, id, keys[id], redact)
		if err != nil {
			return record, err
		}
		record.Runs, record.Files = record.Runs+min(1, files), record.Files+files
	}
	copies, err := l.redactCopies(ctx, redact)
	if err != nil {
		return record, err
	}
	record.Files += copies
	if record.OldVersions, err = l.deleteRemnants(ctx); err != nil {
		return record, err
	}
	if len(keys) == 0 && record.Files+record.OldVersions == 0 {
		return record, fmt.Errorf("%s: %w", l.store.URI(l.key()), ErrNoRuns)
	}
	return record, l.recordErasure(ctx, record)
}

// redactRun returns how many files it rewrote. The manifest first learns each one's next digest beside
// its present one, and forgets the old digests last.
func (l *Ledger) redactRun(ctx context.Context, id ID, keys []string, redact Redact) (int, error) {
	run, err := l.Manifest(ctx, id)
	if err != nil && !errors.Is(err, ErrDamaged) {
		return 0, err
	}
	var files map[string]File
	if run != nil {
		files = run.Files
	}
	during, after, changed := maps.Clone(files), maps.Clone(files), map[string][]byte{}
	for _, key := range keys {
		name := strings.TrimPrefix(key, l.runKey(id, "")+"/")
		old, redacted, err := l.redactFile(ctx, run, key, name, redact)
		if err != nil {
			return 0, err
		}
		if !bytes.Equal(old, redacted) {
			changed[key] = redacted
		}
		if now, next := fileOf(old), fileOf(redacted); files[name].holds(now.SHA256) { // a damaged file stays so
			during[name], after[name] = File{now.Size, now.SHA256, next.SHA256}, next
		}
	}
	if len(changed) > 0 && run != nil {
		if err := l.putFiles(ctx, id, during); err != nil {
			return 0, err
		}
	}
	for _, key := range slices.Sorted(maps.Keys(changed)) {
		if err := l.store.Put(ctx, key, changed[key], storage.Always); err != nil {
			return 0, err
		}
	}
	if run != nil && (len(changed) > 0 || !maps.Equal(files, after)) {
		err = l.putFiles(ctx, id, after)
		return len(changed), err
	}
	return len(changed), nil
}

// redactFile returns a file as it is and as it should be. Only sheets name students, so for any other
// file both are nil.
func (l *Ledger) redactFile(ctx context.Context, run *Manifest, key, name string, redact Redact) (old, redacted []byte, err error) {
	if ext := path.Ext(name); ext != ".csv" && ext != ".xlsx" {
		return nil, nil, nil
	}
	old, err = storage.ReadAll(ctx, l.store, storage.Object{Key: key}, maxObject)
	if errors.Is(err, storage.ErrNotFound) { // retention has just taken it
		return nil, nil, nil
	} else if err != nil {
		return nil, nil, err
	}
	if redacted, err = redact(run, name, old); err != nil {
		return nil, nil, fmt.Errorf("%s: %w", l.store.URI(key), err)
	}
	return old, redacted, nil
}

// putFiles replaces a manifest's digests. It keeps the other keys as they are, known to this version or not.
func (l *Ledger) putFiles(ctx context.Context, id ID, files map[string]File) error {
	name := path.Join(runsFolder, string(id), ManifestFile)
	old, err := l.read(ctx, name)
	if err != nil || old.data == nil {
		return err
	}
	var manifest map[string]json.RawMessage
	if json.Unmarshal(old.data, &manifest) != nil {
		return l.damaged(l.key(name))
	}
	manifest["files"], _ = json.Marshal(files) // they hold only strings and counts
	data, err := encodeJSON(manifest)
	if err != nil {
		return err
	}
	return l.store.Put(ctx, l.key(name), data, old.unchanged)
}

// redactCopies rewrites the published folder in place, since it may hold a run that is gone or damaged.
// It then mirrors the published run, so that the operator finds nothing left to do.
func (l *Ledger) redactCopies(ctx context.Context, redact Redact) (changed int, err error) {
	latest, err := l.Latest(ctx)
	if err != nil {
		return 0, err
	}
	run, err := l.Manifest(ctx, latest.Run)
	if err != nil && !errors.Is(err, ErrDamaged) {
		return 0, err
	}
	copies, err := l.copies(ctx)
	if err != nil {
		return 0, err
	}
	for _, name := range slices.Sorted(maps.Keys(copies)) {
		old, redacted, err := l.redactFile(ctx, run, copies[name], name, redact)
		if err == nil && !bytes.Equal(old, redacted) {
			changed, err = changed+1, l.store.Put(ctx, copies[name], redacted, storage.Always)
		}
		if err != nil {
			return 0, err
		}
	}
	if run == nil {
		return changed, nil
	}
	if err := l.Mirror(ctx, run); !errors.Is(err, ErrDamaged) {
		return changed, err
	}
	return changed, nil
}

// studentFolders are those in which the ledger's files name students.
var studentFolders = []string{runsFolder, scratchFolder, publishedFolder}

func (l *Ledger) deleteRemnants(ctx context.Context) (deleted int, err error) {
	for _, folder := range studentFolders {
		prefix := l.key(folder) + "/"
		remnants, err := l.store.Remnants(ctx, prefix)
		if err != nil {
			return 0, fmt.Errorf("listing old versions: %w", err)
		}
		for _, remnant := range remnants {
			name := strings.TrimPrefix(remnant.Key, prefix)
			// What is neither under a run's id nor a copy may be another ledger's.
			if id, _, _ := strings.Cut(name, "/"); !ID(id).valid() && !mirrored.MatchString(name) && remnant.Version != "" {
				continue
			}
			if err := l.store.DeleteRemnant(ctx, remnant); err != nil {
				return 0, fmt.Errorf("deleting an old version: %w", err)
			}
			deleted++
		}
	}
	return deleted, nil
}

// ClearPartial deletes the half-written files that killed runs left in a folder.
func (l *Ledger) ClearPartial(ctx context.Context) (err error) {
	for _, folder := range studentFolders {
		err = errors.Join(err, storage.ClearPartial(ctx, l.store, l.key(folder)+"/"))
	}
	return err
}

func (l *Ledger) recordErasure(ctx context.Context, record Erasure) error {
	old, err := l.read(ctx, erasuresFile)
	if err != nil {
		return err
	}
	lines := bytes.NewBuffer(old.data)
	if err := json.NewEncoder(lines).Encode(record); err != nil {
		return err
	}
	return l.store.Put(ctx, l.key(erasuresFile), lines.Bytes(), old.unchanged)
}
