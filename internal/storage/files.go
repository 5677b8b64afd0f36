package storage

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
)

// LocalFiles reads the files that a user names on the command line: a key is a path, absolute or
// relative to the working directory.
func LocalFiles() Reader { return files{open: os.Open} }

// files reads from disk. A file's ETag is its SHA-256, since its times can lie.
type files struct {
	dir  string
	open opener
}

type opener func(name string) (*os.File, error)

func (o opener) Open(name string) (fs.File, error) { return o(name) }

func (f files) URI(key string) string { return filepath.Join(f.dir, key) }

func (f files) Stat(_ context.Context, key string) (Object, error) {
	file, err := f.openFile(key)
	if err != nil {
		return Object{}, err
	}
	defer file.Close()
	digest := sha256.New()
	size, err := io.Copy(digest, file)
	if err != nil {
		return Object{}, f.explain(key, err)
	}
	return Object{Key: key, Size: size, ETag: hex.EncodeToString(digest.Sum(nil))}, nil
}

func (f files) List(ctx context.Context, prefix string) ([]Object, error) {
	return f.walk(ctx, prefix, func(key string) bool { return !strings.HasPrefix(path.Base(key), partialMark) })
}

func (f files) walk(ctx context.Context, prefix string, wanted func(key string) bool) ([]Object, error) {
	var objects []Object
	top := path.Clean(prefix)
	err := fs.WalkDir(f.open, top, func(key string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && key != top && wanted(key) {
			var info fs.FileInfo
			if info, err = entry.Info(); err == nil {
				objects = append(objects, Object{Key: key, Size: info.Size()})
			}
		}
		if err != nil && !missing(err) {
			return f.explain(key, err)
		}
		return ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	slices.SortFunc(objects, func(a, b Object) int { return strings.Compare(a.Key, b.Key) })
	return objects, nil
}

func (f files) Open(_ context.Context, object Object) (io.ReadCloser, error) {
	file, err := f.openFile(object.Key)
	changed := fmt.Errorf("%s: %w", f.URI(object.Key), ErrChanged)
	switch {
	case object.ETag != "" && errors.Is(err, ErrNotFound):
		return nil, changed
	case err != nil:
		return nil, err
	case object.ETag == "":
		return file, nil
	}
	if info, err := file.Stat(); err == nil && info.Size() != object.Size {
		file.Close()
		return nil, changed
	}
	return &verified{file, sha256.New(), object.ETag, changed}, nil
}

func (f files) openFile(key string) (*os.File, error) {
	file, err := f.open(key)
	if err != nil {
		return nil, f.explain(key, err)
	}
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		file.Close()
		return nil, fmt.Errorf(`%s: %w: it is not a file; end a folder of part files with "/"`, f.URI(key), ErrNotFound)
	}
	return file, nil
}

func missing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

func (f files) explain(key string, err error) error {
	var errno syscall.Errno
	switch {
	case missing(err):
		return fmt.Errorf("%s: %w", f.URI(key), ErrNotFound)
	case errors.Is(err, fs.ErrPermission):
		return fmt.Errorf("%s: %w: check its permissions", f.URI(key), ErrDenied)
	case errors.As(err, &errno):
		return fmt.Errorf("%s: %w", f.URI(key), errno)
	}
	// What remains is os.Root's refusal, which has no exported type.
	return badinput.Errorf("%q must stay inside %s, links included: %w", key, f.dir, err)
}

// verified ends with mismatch, in place of io.EOF, unless the content has the wanted SHA-256.
type verified struct {
	io.ReadCloser
	digest   hash.Hash
	want     string
	mismatch error
}

func (v *verified) Read(p []byte) (int, error) {
	n, err := v.ReadCloser.Read(p)
	v.digest.Write(p[:n])
	if err == io.EOF && hex.EncodeToString(v.digest.Sum(nil)) != v.want {
		return n, v.mismatch
	}
	return n, err
}
