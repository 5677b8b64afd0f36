package storage

import (
	"context"
	"errors"
	"net/http"
	"path"
	"regexp"

	"github.com/minio/minio-go/v7"
)

// Remnants implements [Store]. A server that cannot list versions keeps none.
func (s *S3) Remnants(ctx context.Context, prefix string) ([]Object, error) {
	var old []Object
	for info := range s.client.ListObjectsIter(ctx, s.bucket, minio.ListObjectsOptions{Prefix: prefix, Recursive: true, WithVersions: true}) {
		switch {
		case statusOf(info.Err) == http.StatusNotImplemented:
			return nil, nil
		case info.Err != nil:
			return nil, s.explain(ctx, prefix, info.Err)
		case !info.IsLatest && !info.IsDeleteMarker && info.VersionID != "":
			old = append(old, Object{Key: info.Key, Size: info.Size, Version: info.VersionID})
		}
	}
	return old, s.explain(ctx, prefix, ctx.Err()) // a cancelled listing ends as if it were complete
}

// DeleteRemnant implements [Store].
func (s *S3) DeleteRemnant(ctx context.Context, remnant Object) error {
	err := s.explain(ctx, remnant.Key, s.client.RemoveObject(ctx, s.bucket, remnant.Key, minio.RemoveObjectOptions{VersionID: remnant.Version}))
	if errors.Is(err, ErrNotFound) {
		return nil
	}
	return err
}

// partialName matches the names that [folder.write] gives.
var partialName = regexp.MustCompile(`^\` + partialMark + `[A-Z2-7]{26,}$`)

func (f *folder) Remnants(ctx context.Context, prefix string) ([]Object, error) {
	return f.walk(ctx, prefix, func(key string) bool { return partialName.MatchString(path.Base(key)) })
}

func (f *folder) DeleteRemnant(ctx context.Context, remnant Object) error {
	return f.Delete(ctx, remnant.Key)
}

// ClearPartial deletes the half-written files that killed processes left under a prefix of a folder.
// A bucket has none.
func ClearPartial(ctx context.Context, store Store, prefix string) error {
	f, isFolder := store.(*folder)
	if !isFolder {
		return nil
	}
	partial, err := f.Remnants(ctx, prefix)
	for _, file := range partial {
		err = errors.Join(err, f.DeleteRemnant(ctx, file))
	}
	return err
}
