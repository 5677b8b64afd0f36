package storage_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/internal/storage"
)

func TestNoKeyLeadsOutOfAFolder(t *testing.T) {
	outside := t.TempDir()
	secret, root := filepath.Join(outside, "secret"), filepath.Join(outside, "root")
	must(t, os.WriteFile(secret, []byte("kept"), 0o600))
	must(t, os.Mkdir(root, 0o700))
	must(t, os.Symlink(outside, filepath.Join(root, "link")))
	store := storage.Folder(root)
	for _, key := range []string{"../secret", secret, "link/secret"} {
		_, statErr := store.Stat(t.Context(), key)
		_, listErr := store.List(t.Context(), filepath.Dir(key)+"/")
		for i, err := range []error{statErr, listErr, store.Put(t.Context(), key, nil, storage.Always), store.Delete(t.Context(), key)} {
			if !badinput.Is(err) {
				t.Errorf("%s, call %d: %v", key, i, err)
			}
		}
	}
	if got := read(t, storage.LocalFiles(), storage.Object{Key: secret}); got != "kept" {
		t.Errorf("the file outside holds %q", got)
	}
}

func TestAReaderOfAFolderNeverSeesPartOfAWrite(t *testing.T) {
	store := storage.Folder(t.TempDir())
	contents := []string{strings.Repeat("a", 1<<18), strings.Repeat("b", 1<<17)}
	put(t, store, "key", contents[0])
	written := make(chan error)
	go func() {
		defer close(written)
		for i := range 20 {
			if err := store.Put(t.Context(), "key", []byte(contents[i%2]), storage.Always); err != nil {
				written <- err
			}
		}
	}()
	for {
		select {
		case err := <-written:
			must(t, err)
			return
		default:
		}
		objects, err := store.List(t.Context(), "")
		must(t, err)
		if got := read(t, store, objects[0]); len(objects) != 1 || got != contents[0] && got != contents[1] {
			t.Fatalf("saw %d objects and %d bytes", len(objects), len(got))
		}
	}
}

func TestAFolderIsClosedToOtherUsersAndLeftTidy(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "out")
	store := storage.Folder(dir)
	put(t, store, "a/b/list.csv", "x")
	for _, name := range []string{".", "a/b", "a/b/list.csv"} {
		info, err := os.Stat(filepath.Join(dir, name))
		must(t, err)
		if info.Mode().Perm()&0o007 != 0 {
			t.Errorf("%s has mode %v", name, info.Mode())
		}
	}
	must(t, store.Delete(t.Context(), "a/b/list.csv"))
	if entries, err := os.ReadDir(dir); len(entries) > 0 || err != nil {
		t.Errorf("left %v, %v", entries, err)
	}
}
