package ledger

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/csv"
	"encoding/json"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/dropout-operator/dropout-operator/internal/engine/formula"
	"github.com/dropout-operator/dropout-operator/internal/engine/ranked"
	"github.com/dropout-operator/dropout-operator/internal/storage"
)

const (
	publishedFolder = "published"
	mirrorFile      = publishedFolder + "/state.json"
	// mirrorBatch is how many files are copied between two notes of progress, and mirrorWidth how many at once.
	mirrorBatch, mirrorWidth = 256, 8
)

// mirrored matches the names of the files that stand in the published folder too.
var mirrored = regexp.MustCompile(`^(report\.html|(scores|changes|lists)\.csv|(lists/[^/]+/)?list\.(csv|xlsx))$`)

// mirrorState says which files the published folder holds, or is being given.
type mirrorState struct {
	Run ID `json:"run"`
	// Complete is false while the folder may still hold files of another run.
	Complete bool `json:"complete"`
	// Digest covers the run's files, which an erasure changes.
	Digest string `json:"digest"`
	// Copied counts the files that are done, and Writer tells two writers' notes apart.
	Copied int    `json:"copied"`
	Writer string `json:"writer,omitempty"`
}

// PublishedURI says where the published run's lists stand, whichever run that is.
func (l *Ledger) PublishedURI() string { return l.store.URI(l.key(publishedFolder)) }

// Mirror makes the published folder hold the lists and the report of the published run or, given
// nil, nothing. It costs one look when they are there, and carries on where a failed call stopped.
func (l *Ledger) Mirror(ctx context.Context, run *Manifest) error {
	var names []string
	var want mirrorState
	if run != nil {
		names = slices.DeleteFunc(slices.Sorted(maps.Keys(run.Files)), func(name string) bool { return !mirrored.MatchString(name) })
		var digests strings.Builder
		for _, name := range names {
			digests.WriteString(run.Files[name].SHA256)
		}
		want = mirrorState{Run: run.ID, Digest: digest([]byte(digests.String()))}
	}
	var state mirrorState
	if _, err := l.readJSON(ctx, storage.Object{Key: l.key(mirrorFile)}, &state); err != nil && !errors.Is(err, ErrDamaged) {
		return err
	}
	if state.Run != want.Run || state.Digest != want.Digest {
		state = want
	} else if state.Complete || state == (mirrorState{}) {
		return nil
	}
	state.Writer, state.Copied = rand.Text(), min(max(0, state.Copied), len(names))
	if err := l.putJSON(ctx, l.key(mirrorFile), state); err != nil {
		return err
	}
	for !state.Complete {
		batch := names[state.Copied:min(state.Copied+mirrorBatch, len(names))]
		state.Copied += len(batch)
		state.Complete = state.Copied == len(names)
		err := l.copyOut(ctx, run, batch)
		if err == nil && state.Complete {
			err = l.dropUnpublished(ctx, names)
		}
		if err != nil {
			return err
		}
		if err := l.noteProgress(ctx, state); err != nil {
			return err
		}
	}
	return nil
}

// noteProgress records a state, unless another writer has come in between. Their files and ours may
// then be mixed, so it makes the next call start over.
func (l *Ledger) noteProgress(ctx context.Context, state mirrorState) error {
	old, err := l.read(ctx, mirrorFile)
	if err != nil {
		return err
	}
	var last mirrorState
	if json.Unmarshal(old.data, &last) != nil || last.Writer != state.Writer {
		return cmp.Or(l.putJSON(ctx, l.key(mirrorFile), mirrorState{Writer: rand.Text()}), storage.ErrConflict)
	}
	data, err := encodeJSON(state)
	if err != nil {
		return err
	}
	return l.store.Put(ctx, l.key(mirrorFile), data, old.unchanged)
}

func (l *Ledger) copyOut(ctx context.Context, run *Manifest, names []string) error {
	copies, ctx := errgroup.WithContext(ctx)
	copies.SetLimit(mirrorWidth)
	for _, name := range names {
		copies.Go(func() error {
			data, err := l.ReadFile(ctx, run, name)
			if err != nil {
				return err
			}
			if strings.HasSuffix(name, ".csv") {
				if data, err = stamped(data, run); err != nil {
					return l.damaged(l.runKey(run.ID, name))
				}
			}
			return l.store.Put(ctx, l.key(publishedFolder, name), data, storage.Always)
		})
	}
	return copies.Wait()
}

// dropUnpublished deletes the copies that are not among the names, such as a former adviser's list.
func (l *Ledger) dropUnpublished(ctx context.Context, names []string) error {
	copies, err := l.copies(ctx)
	if err != nil {
		return err
	}
	for _, name := range names {
		delete(copies, name)
	}
	return l.deleteAll(ctx, slices.Sorted(maps.Values(copies)))
}

// copies returns the keys of the published folder's copies, by name.
func (l *Ledger) copies(ctx context.Context) (map[string]string, error) {
	folder := l.key(publishedFolder) + "/"
	objects, err := l.store.List(ctx, folder)
	keys := map[string]string{}
	for _, object := range objects {
		if name := strings.TrimPrefix(object.Key, folder); mirrored.MatchString(name) {
			keys[name] = object.Key
		}
	}
	return keys, err
}

// stamped ends each row with the run's term, id and date, which the published path does not tell.
func stamped(sheet []byte, run *Manifest) ([]byte, error) {
	stamp := trailing(cmp.Or(run.rosterTerm(), run.Term), string(run.ID), run.Created.Format(time.DateOnly))
	isHeader := true
	return ranked.Rewrite(sheet, func(cells []string, row []byte) []byte {
		end := stamp
		if isHeader {
			names := []string{"term", "run", "date"}
			for i := range names {
				for slices.ContainsFunc(cells, func(taken string) bool { return strings.EqualFold(taken, names[i]) }) {
					names[i] = "list " + names[i]
				}
			}
			end, isHeader = trailing(names...), false
		}
		return slices.Concat(bytes.TrimSuffix(row, []byte("\n")), end)
	})
}

// trailing spells cells as the end of a row.
func trailing(cells ...string) []byte {
	row := []string{""}
	for _, cell := range cells {
		row = append(row, formula.Guard(cell))
	}
	var out bytes.Buffer
	_ = csv.NewWriter(&out).WriteAll([][]string{row}) // a buffer takes every write
	return out.Bytes()
}
