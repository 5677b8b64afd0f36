package table

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/internal/engine/partfile"
)

// part is one file of a table.
type part struct {
	File
	partitions []partition
	storage    *watchedReader
}

// partition is a column that Spark keeps in a folder's name, as in term=2024-1/part-0.parquet.
type partition struct{ name, value string }

// selectParts returns the table's name and its files in order, without their writer's bookkeeping.
func selectParts(files []File) (string, []part, error) {
	if len(files) == 0 {
		return "", nil, badinput.Errorf("there is no file to read; check the path")
	}
	files = slices.SortedFunc(slices.Values(files), func(a, b File) int { return strings.Compare(a.Name, b.Name) })
	name, folder := files[0].Name, commonFolder(files[0].Name, files[len(files)-1].Name)
	if len(files) > 1 && folder != "" {
		name = folder
	}
	var parts []part
	for _, f := range files {
		slashed := filepath.ToSlash(f.Name)
		isPart, err := partfile.IsPart(folder, slashed)
		if err != nil {
			return "", nil, err
		}
		if len(files) > 1 && (!isPart || f.Size == 0) {
			continue
		}
		p := part{File: f, storage: &watchedReader{ReaderAt: f.ReaderAt}}
		p.ReaderAt = p.storage
		if len(files) > 1 || strings.HasPrefix(slashed, folder+"part-") {
			p.partitions = partitions(slashed)
		}
		parts = append(parts, p)
	}
	return name, parts, nil
}

func commonFolder(a, b string) string {
	folder, _ := path.Split(filepath.ToSlash(a))
	for !strings.HasPrefix(filepath.ToSlash(b), folder) {
		folder, _ = path.Split(folder[:len(folder)-1])
	}
	return folder
}

func partitions(name string) []partition {
	var found []partition
	for folder := range strings.SplitSeq(path.Dir(name), "/") {
		column, value, ok := strings.Cut(folder, "=")
		if !ok || column == "" {
			continue
		}
		if unescaped, err := url.PathUnescape(value); err == nil {
			value = unescaped
		}
		if value == "__HIVE_DEFAULT_PARTITION__" {
			value = ""
		}
		found = append(found, partition{column, value})
	}
	return found
}

// watchedReader remembers a failure of storage, which libraries report like a damaged file.
type watchedReader struct {
	io.ReaderAt
	failure atomic.Pointer[error]
}

func (w *watchedReader) ReadAt(p []byte, offset int64) (int, error) {
	n, err := w.ReaderAt.ReadAt(p, offset)
	if err != nil && !errors.Is(err, io.EOF) && offset >= 0 {
		w.failure.CompareAndSwap(nil, &err)
	}
	return n, err
}

// explain tells a fault that may pass from one in the file itself.
func (p part) explain(ctx context.Context, err error) error {
	switch failure := p.storage.failure.Load(); {
	case ctx.Err() != nil:
		return ctx.Err()
	case failure != nil:
		return fmt.Errorf("reading %s: %w", p.Name, *failure)
	case badinput.Is(err):
		return err
	}
	return badinput.Errorf("%s is damaged or cut short (%w); export or upload it again", p.Name, err)
}
