// Package ledger is the record of runs and publications under one prefix of a bucket.
//
//	publications.jsonl  every change of the published list; it only grows
//	latest.json         where that log stands, and the prefix's owner
//	runs/<id>/          a run's files; it exists once manifest.json does, and only an erasure changes it
//	published/          copies of the published run's lists and report
//	erasures.jsonl      when students were erased, and how many
//	scratch/<id>/       checkpoints and progress, until the run exists
//	claim               the owner, from its first Job until something is published
//	seen.json           what the owner remembers of its manifest
package ledger

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/internal/storage"
)

// The files of a run that other programs read.
const (
	ManifestFile = "manifest.json"
	ModelFile    = "model.json"
	ListFile     = "list.csv"
	WorkbookFile = "list.xlsx"
	ScoresFile   = "scores.csv"
	FeaturesFile = "features.csv"
	ReportFile   = "report.html"
)

const (
	runsFolder    = "runs"
	scratchFolder = "scratch"

	// maxRecord bounds the JSON that the operator holds in memory.
	maxRecord = 16 << 20
	// maxObject is the most that one PUT can write.
	maxObject = 5 << 30
)

// Ledger is one prefix of a store.
type Ledger struct {
	store  storage.Store
	prefix string
}

// New returns the ledger under a prefix, which may be empty.
func New(store storage.Store, prefix string) *Ledger {
	return &Ledger{store, strings.TrimPrefix(path.Clean("/"+prefix), "/")}
}

// URI says where one of a run's files is or, with no name, its folder.
func (l *Ledger) URI(id ID, name string) string { return l.store.URI(l.runKey(id, name)) }

func (l *Ledger) key(parts ...string) string { return path.Join(l.prefix, path.Join(parts...)) }

func (l *Ledger) runKey(id ID, name string) string { return l.key(runsFolder, string(id), name) }

// keysByRun lists the runs or scratch folder. It leaves out what is not under a run's id, which
// may be another ledger's.
func (l *Ledger) keysByRun(ctx context.Context, folder string) (map[ID][]string, error) {
	prefix := l.key(folder) + "/"
	objects, err := l.store.List(ctx, prefix)
	if err != nil {
		return nil, err
	}
	keys := map[ID][]string{}
	for _, object := range objects {
		if id, _, ok := strings.Cut(strings.TrimPrefix(object.Key, prefix), "/"); ok && ID(id).valid() {
			keys[ID(id)] = append(keys[ID(id)], object.Key)
		}
	}
	return keys, nil
}

func (l *Ledger) deleteAll(ctx context.Context, keys []string) error {
	for _, key := range keys {
		if err := l.store.Delete(ctx, key); err != nil {
			return err
		}
	}
	return nil
}

// readJSON reports whether the object exists.
func (l *Ledger) readJSON(ctx context.Context, object storage.Object, into any) (bool, error) {
	data, err := storage.ReadAll(ctx, l.store, object, maxRecord)
	if errors.Is(err, storage.ErrNotFound) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	if json.Unmarshal(data, into) != nil { // its error would quote the content
		return false, l.damaged(object.Key)
	}
	return true, nil
}

// ErrDamaged means that something that the ledger wrote has been changed or deleted. It is bad input.
var ErrDamaged = badinput.Errorf("missing or altered")

func (l *Ledger) damaged(key string) error {
	return fmt.Errorf("%s is %w; restore it, or start afresh by deleting it and any run that it is part of", l.store.URI(key), ErrDamaged)
}

func encodeJSON(value any) ([]byte, error) {
	data, err := json.MarshalIndent(value, "", "  ")
	return append(data, '\n'), err
}

func (l *Ledger) putJSON(ctx context.Context, key string, value any) error {
	data, err := encodeJSON(value)
	if err != nil {
		return err
	}
	return l.store.Put(ctx, key, data, storage.Always)
}
