package storage_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/internal/storage"
	"github.com/dropout-operator/dropout-operator/internal/storage/s3test"
)

func TestContract(t *testing.T) {
	onServer := func(t *testing.T, server *s3test.Server) storage.Store {
		connection, keys := server.Bucket(t)
		return s3test.Open(t, connection, keys)
	}
	for name, open := range map[string]func(*testing.T) storage.Store{
		"folder":    func(t *testing.T) storage.Store { return storage.Folder(t.TempDir() + "/new") },
		"MinIO":     func(t *testing.T) storage.Store { return onServer(t, s3test.MinIO(t)) },
		"SeaweedFS": func(t *testing.T) storage.Store { return onServer(t, s3test.SeaweedFS(t)) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			store := open(t)
			for name, clause := range contract {
				t.Run(name, func(t *testing.T) { clause(t, store) })
			}
		})
	}
}

const oneWriterWins = "one of many racing writers wins"

var contract = map[string]func(*testing.T, storage.Store){
	"content comes back under any key": func(t *testing.T, store storage.Store) {
		for key, content := range map[string]string{"any/plain": "abc", "any/empty": "", "any/2027 1학기/a+b&c=%20?.csv": "\x00\xff"} {
			object := put(t, store, key, content)
			if got := read(t, store, object); got != content || object.Size != int64(len(content)) || object.ETag == "" {
				t.Errorf("%s: read %q from %+v", key, got, object)
			}
		}
	},
	"a missing object is bad input, at once": func(t *testing.T, store storage.Store) {
		put(t, store, "missing/folder/file", "x")
		for _, key := range []string{"missing/key", "missing/folder", "missing/folder/file/below"} {
			_, statErr := store.Stat(t.Context(), key)
			_, openErr := store.Open(t.Context(), storage.Object{Key: key})
			for _, err := range []error{statErr, openErr} {
				if !errors.Is(err, storage.ErrNotFound) || !badinput.Is(err) {
					t.Errorf("%s: %v", key, err)
				}
			}
		}
	},
	"a listing is deep, sorted and within its prefix": func(t *testing.T, store storage.Store) {
		want := []string{"list/a.b", "list/a/b", "list/c d+e"}
		for _, key := range append([]string{"list2/a"}, want...) {
			put(t, store, key, key)
		}
		objects, err := store.List(t.Context(), "list/")
		must(t, err)
		var got []string
		for _, object := range objects {
			got = append(got, read(t, store, object))
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
		if objects, err := store.List(t.Context(), "nothing/"); len(objects) > 0 || err != nil {
			t.Errorf("an unused prefix lists %v, %v", objects, err)
		}
	},
	"a cancelled listing fails": func(t *testing.T, store storage.Store) {
		put(t, store, "cancelled/a", "x")
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		_, err := store.List(ctx, "cancelled/")
		wantError(t, err, context.Canceled)
	},
	"a pinned read never yields other content": func(t *testing.T, store storage.Store) {
		pinned := put(t, store, "pinned", "one")
		put(t, store, "pinned", "two")
		_, err := storage.ReadAll(t.Context(), store, pinned, 3)
		wantError(t, err, storage.ErrChanged)
		must(t, store.Delete(t.Context(), "pinned"))
		_, err = storage.ReadAll(t.Context(), store, pinned, 3)
		wantError(t, err, storage.ErrChanged)
	},
	"conditions hold, and a repeated write succeeds": func(t *testing.T, store storage.Store) {
		write := func(content string, condition storage.Condition) error {
			return store.Put(t.Context(), "conditional", []byte(content), condition)
		}
		must(t, write("one", storage.IfAbsent))
		must(t, write("one", storage.IfAbsent))
		wantError(t, write("two", storage.IfAbsent), storage.ErrConflict)
		first, err := store.Stat(t.Context(), "conditional")
		must(t, err)
		must(t, write("two", storage.IfUnchanged(first)))
		must(t, write("two", storage.IfUnchanged(first)))
		wantError(t, write("six", storage.IfUnchanged(first)), storage.ErrConflict)
		must(t, store.Delete(t.Context(), "conditional"))
		wantError(t, write("six", storage.IfUnchanged(first)), storage.ErrConflict)
	},
	oneWriterWins: func(t *testing.T, store storage.Store) {
		race(t, store, "created", storage.IfAbsent)
		race(t, store, "replaced", storage.IfUnchanged(put(t, store, "replaced", "old")))
	},
	"deleting twice is fine": func(t *testing.T, store storage.Store) {
		put(t, store, "deleted/a/b", "x")
		must(t, store.Delete(t.Context(), "deleted/a/b"))
		must(t, store.Delete(t.Context(), "deleted/a/b"))
		if objects, err := store.List(t.Context(), "deleted/"); len(objects) > 0 || err != nil {
			t.Errorf("left %v, %v", objects, err)
		}
	},
	"an object over the limit is refused": func(t *testing.T, store storage.Store) {
		if _, err := storage.ReadAll(t.Context(), store, put(t, store, "large", "four"), 3); !badinput.Is(err) {
			t.Errorf("got %v", err)
		}
	},
}

func race(t *testing.T, store storage.Store, key string, condition storage.Condition) {
	var writers sync.WaitGroup
	var winners, winner atomic.Int32
	content := func(writer int32) []byte { return bytes.Repeat(fmt.Append(nil, writer), 64<<10) }
	for writer := range int32(20) {
		writers.Go(func() {
			if err := store.Put(t.Context(), key, content(writer), condition); err == nil {
				winners.Add(1)
				winner.Store(writer)
			} else if !errors.Is(err, storage.ErrConflict) {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	if winners.Load() != 1 || read(t, store, storage.Object{Key: key}) != string(content(winner.Load())) {
		t.Errorf("%s: %d winners, or another's content", key, winners.Load())
	}
}

func put(t *testing.T, store storage.Store, key, content string) storage.Object {
	t.Helper()
	must(t, store.Put(t.Context(), key, []byte(content), storage.Always))
	object, err := store.Stat(t.Context(), key)
	must(t, err)
	return object
}

func read(t *testing.T, store storage.Reader, object storage.Object) string {
	t.Helper()
	data, err := storage.ReadAll(t.Context(), store, object, 1<<20)
	must(t, err)
	return string(data)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Errorf("got error %v, want %v", got, want)
	}
}
