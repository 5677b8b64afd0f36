package storage

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path"
	"sync"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
)

const (
	// partialMark starts the name of a file that is still being written.
	partialMark = ".partial-"
	// Lists name students, so other users of the machine get no access.
	fileMode, dirMode = 0o640, 0o750
)

// Folder returns a store in dir, which the first Put creates. No key or link leads out of it.
func Folder(dir string) Store {
	open := func(name string) (*os.File, error) { return os.OpenInRoot(dir, name) }
	return &folder{files: files{dir: dir, open: open}}
}

type folder struct {
	files
	// writing keeps Delete from removing a directory that Put is about to fill.
	writing sync.Mutex
}

func (f *folder) Put(ctx context.Context, key string, data []byte, condition Condition) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	f.writing.Lock()
	defer f.writing.Unlock()
	if err := os.MkdirAll(f.dir, dirMode); err != nil {
		return badinput.Errorf("cannot write to the folder %s: %w", f.dir, err)
	}
	return putIf(ctx, f, key, data, condition, func() error {
		err := f.write(key, data, condition.absent)
		if missing(err) { // another process has cleared the partial file away
			err = f.write(key, data, condition.absent)
		}
		if err != nil && !errors.Is(err, ErrConflict) {
			return f.explain(key, err)
		}
		return err
	})
}

func (f *folder) write(key string, data []byte, exclusive bool) error {
	root, err := os.OpenRoot(f.dir)
	if err != nil {
		return err
	}
	defer root.Close()
	if err := root.MkdirAll(path.Dir(key), dirMode); err != nil {
		return err
	}
	partial := path.Join(path.Dir(key), partialMark+rand.Text())
	file, err := root.OpenFile(partial, os.O_WRONLY|os.O_CREATE|os.O_EXCL, fileMode)
	if err != nil {
		return err
	}
	defer root.Remove(partial) //nolint:errcheck // A rename leaves nothing to remove.
	_, err = file.Write(data)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	if exclusive {
		// A link fails where a rename would replace. File systems without links get the rename.
		switch err := root.Link(partial, key); {
		case err == nil:
			return nil
		case errors.Is(err, fs.ErrExist):
			return ErrConflict
		}
	}
	return root.Rename(partial, key)
}

func (f *folder) Delete(_ context.Context, key string) error {
	f.writing.Lock()
	defer f.writing.Unlock()
	root, err := os.OpenRoot(f.dir)
	if err == nil {
		defer root.Close()
		err = root.Remove(key)
	}
	if missing(err) {
		return nil
	}
	if err != nil {
		return f.explain(key, err)
	}
	// A bucket has no empty directories. Remove refuses one that holds anything.
	for dir := path.Dir(key); dir != "." && root.Remove(dir) == nil; {
		dir = path.Dir(dir)
	}
	return nil
}
