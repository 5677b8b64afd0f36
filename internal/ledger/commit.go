package ledger

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"io/fs"
	"maps"
	"slices"

	"github.com/dropout-operator/dropout-operator/internal/storage"
)

// Commit makes a run exist, and returns its manifest: the given one with the files' digests, or
// that of an attempt that came first.
//
// Two attempts can differ, as when the product is upgraded between them, and must not mix. So
// each offers its whole result as one object, which only the first can create. Every attempt then
// unpacks that object, manifest last, and any of them can finish what another began.
func (l *Ledger) Commit(ctx context.Context, run Manifest, files map[string][]byte) (*Manifest, error) {
	bundle, err := pack(run, files)
	if err != nil {
		return nil, err
	}
	key := l.scratchKey(run.ID, "result.zip")
	err = l.store.Put(ctx, key, bundle, storage.IfAbsent)
	if errors.Is(err, storage.ErrConflict) {
		bundle, err = storage.ReadAll(ctx, l.store, storage.Object{Key: key}, maxObject)
	}
	// Look only now: an attempt that finished has cleared its offer away, so ours may not be the first.
	if existing, err := l.Manifest(ctx, run.ID); existing != nil || err != nil {
		return existing, err
	}
	if errors.Is(err, storage.ErrNotFound) {
		return nil, errors.New("another attempt at this run was cleared away unfinished")
	}
	if err != nil {
		return nil, err
	}
	if err := l.unpack(ctx, run.ID, key, bundle); err != nil {
		return nil, err
	}
	committed, err := l.Manifest(ctx, run.ID)
	if committed == nil && err == nil {
		err = errors.New("the run's manifest was written but cannot be read back yet")
	}
	return committed, err
}

// pack returns an archive of the files in the order of their commit.
func pack(run Manifest, files map[string][]byte) ([]byte, error) {
	run.FormatVersion, run.Files = formatVersion, map[string]File{}
	for name, data := range files {
		run.Files[name] = fileOf(data)
	}
	manifest, err := encodeJSON(run)
	if err != nil {
		return nil, err
	}
	var bundle bytes.Buffer
	archive := zip.NewWriter(&bundle)
	for _, name := range append(slices.Sorted(maps.Keys(files)), ManifestFile) {
		data := files[name]
		if name == ManifestFile {
			data = manifest
		}
		entry, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store})
		if err != nil {
			return nil, err
		}
		if _, err := entry.Write(data); err != nil {
			return nil, err
		}
	}
	err = archive.Close()
	return bundle.Bytes(), err
}

func (l *Ledger) unpack(ctx context.Context, id ID, bundleKey string, bundle []byte) error {
	archive, err := zip.NewReader(bytes.NewReader(bundle), int64(len(bundle)))
	if err != nil {
		return l.damaged(bundleKey)
	}
	for _, entry := range archive.File {
		data, err := fs.ReadFile(archive, entry.Name) // refuses a name that leads out of the run
		if err != nil {
			return l.damaged(bundleKey)
		}
		if err := l.store.Put(ctx, l.runKey(id, entry.Name), data, storage.Always); err != nil {
			return err
		}
	}
	return nil
}
