package run

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/engine/table"
	"github.com/dropout-operator/dropout-operator/internal/ledger"
	"github.com/dropout-operator/dropout-operator/internal/snapshot"
	"github.com/dropout-operator/dropout-operator/internal/storage"
)

// Snapshot is a run's inputs, copied to one temporary file so that they take no memory and cannot
// change while they are read.
type Snapshot struct {
	// Inputs are those that were asked for, with their SHA-256.
	Inputs []ledger.Input

	spool *os.File
	files map[string][]table.File
}

// FetchNow copies a cohort's files as they are now.
func FetchNow(ctx context.Context, source storage.Reader, cohort spec.Cohort, term string) (*Snapshot, error) {
	inputs, err := snapshot.Resolve(ctx, source, cohort, term)
	if err != nil {
		return nil, err
	}
	return fetch(ctx, source, inputs)
}

func fetch(ctx context.Context, source storage.Reader, inputs []ledger.Input) (*Snapshot, error) {
	spool, err := os.CreateTemp("", "dropout-snapshot-")
	if err != nil {
		return nil, err
	}
	// Where an open file can lose its name, not even a kill leaves students' records behind.
	_ = os.Remove(spool.Name())
	copied := &Snapshot{Inputs: slices.Clone(inputs), spool: spool, files: map[string][]table.File{}}
	var offset int64
	for i, input := range inputs {
		digest := sha256.New()
		if err := download(ctx, source, input.Object, io.MultiWriter(spool, digest)); err != nil {
			copied.Close()
			return nil, err
		}
		copied.Inputs[i].SHA256 = hex.EncodeToString(digest.Sum(nil))
		file := table.File{Name: input.Key, Size: input.Size, ReaderAt: io.NewSectionReader(spool, offset, input.Size)}
		copied.files[input.Path] = append(copied.files[input.Path], file)
		offset += input.Size
	}
	return copied, nil
}

func download(ctx context.Context, source storage.Reader, object storage.Object, to io.Writer) error {
	body, err := source.Open(ctx, object)
	if err != nil {
		return err
	}
	defer body.Close()
	size, err := io.Copy(to, io.LimitReader(body, object.Size+1))
	if err == nil && size != object.Size {
		return fmt.Errorf("%s: %w", source.URI(object.Key), storage.ErrChanged)
	}
	return err
}

// Open returns the files that one of the spec's paths names. It is an engine.Source.
func (s *Snapshot) Open(_ context.Context, path string) ([]table.File, error) {
	files, ok := s.files[path]
	if !ok {
		return nil, fmt.Errorf("%q is not among the run's inputs", path)
	}
	return files, nil
}

// Close deletes the copy.
func (s *Snapshot) Close() {
	s.spool.Close()
	_ = os.Remove(s.spool.Name())
}
