package ledger

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"time"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/engine/summary"
	"github.com/dropout-operator/dropout-operator/internal/storage"
)

// formatVersion rises only with a change that older readers would misread.
const formatVersion = 1

// Manifest is manifest.json: what a run read, found and wrote.
type Manifest struct {
	FormatVersion  int             `json:"formatVersion"`
	ID             ID              `json:"run"`
	Term           string          `json:"term,omitempty"`
	Created        time.Time       `json:"created"`
	ProductVersion string          `json:"productVersion"`
	Spec           Spec            `json:"spec"`
	Inputs         []Input         `json:"inputs"`
	Earlier        []ID            `json:"earlierRuns,omitempty"`
	Files          map[string]File `json:"files"`
	// Trial says that the run was made with --no-publish.
	Trial bool `json:"trial,omitempty"`
	summary.Run
}

// Input is one object of a snapshot, pinned.
type Input struct {
	// Path is the spec's path that names the object, as written.
	Path string `json:"path"`
	storage.Object
	// SHA256 is known once the object has been read.
	SHA256 string `json:"sha256,omitempty"`
	// OfOffice is true for a file that the counselling office keeps. A change in it makes no new export.
	OfOffice bool `json:"ofOffice,omitempty"`
}

// File is one of a run's files.
type File struct {
	Size   int64  `json:"size"`
	SHA256 string `json:"sha256"`
	// Redacted is the digest that the file may have instead, while an erasure is rewriting it.
	Redacted string `json:"redactedSHA256,omitempty"`
}

func fileOf(data []byte) File { return File{Size: int64(len(data)), SHA256: digest(data)} }

func (f File) holds(sha256 string) bool { return sha256 == f.SHA256 || sha256 == f.Redacted }

// Manifest returns a run's manifest, or nil if there is no such run.
func (l *Ledger) Manifest(ctx context.Context, id ID) (*Manifest, error) {
	if !id.valid() {
		return nil, nil
	}
	key, manifest := l.runKey(id, ManifestFile), new(Manifest)
	if found, err := l.readJSON(ctx, storage.Object{Key: key}, manifest); !found {
		return nil, err
	}
	if manifest.FormatVersion > formatVersion {
		return nil, badinput.Errorf("%s has format %d, and this version reads up to %d; upgrade dropout", l.store.URI(key), manifest.FormatVersion, formatVersion)
	}
	if manifest.ID != id {
		return nil, l.damaged(key)
	}
	return manifest, nil
}

// Runs returns every run, newest first.
func (l *Ledger) Runs(ctx context.Context) ([]*Manifest, error) {
	keys, err := l.keysByRun(ctx, runsFolder)
	if err != nil {
		return nil, err
	}
	return l.Manifests(ctx, slices.Collect(maps.Keys(keys))...)
}

// Manifests returns those of the named runs that exist, newest first.
func (l *Ledger) Manifests(ctx context.Context, ids ...ID) ([]*Manifest, error) {
	var runs []*Manifest
	for _, id := range slices.Compact(slices.Sorted(slices.Values(ids))) {
		manifest, err := l.Manifest(ctx, id)
		if err != nil {
			return nil, err
		}
		if manifest != nil {
			runs = append(runs, manifest)
		}
	}
	slices.SortFunc(runs, newestFirst)
	return runs, nil
}

func newestFirst(a, b *Manifest) int {
	return cmp.Or(b.Created.Compare(a.Created), cmp.Compare(b.ID, a.ID))
}

// ReadFile returns one of a run's files, checked against its manifest.
func (l *Ledger) ReadFile(ctx context.Context, run *Manifest, name string) ([]byte, error) {
	var content bytes.Buffer
	if err := l.copyFile(ctx, run, name, &content); err != nil {
		return nil, err
	}
	return content.Bytes(), nil
}

func (l *Ledger) copyFile(ctx context.Context, run *Manifest, name string, to io.Writer) error {
	key, sum := l.runKey(run.ID, name), sha256.New()
	body, err := l.store.Open(ctx, storage.Object{Key: key})
	if errors.Is(err, storage.ErrNotFound) {
		return l.damaged(key)
	} else if err != nil {
		return err
	}
	defer body.Close()
	if _, err := io.Copy(io.MultiWriter(to, sum), body); err != nil {
		return err
	}
	found := hex.EncodeToString(sum.Sum(nil))
	if run.Files[name].holds(found) {
		return nil
	}
	// An erasure may have come since the manifest was read.
	if now, err := l.Manifest(ctx, run.ID); err != nil || now != nil && now.Files[name].holds(found) {
		return err
	}
	return l.damaged(key)
}

// Verify checks a run's files against its manifest: the named ones or, given none, all.
func (l *Ledger) Verify(ctx context.Context, run *Manifest, only ...string) error {
	for _, name := range slices.Sorted(maps.Keys(run.Files)) {
		if len(only) > 0 && !slices.Contains(only, name) {
			continue
		}
		if err := l.copyFile(ctx, run, name, io.Discard); err != nil {
			return fmt.Errorf("checking run %s: %w", run.ID, err)
		}
	}
	return nil
}
