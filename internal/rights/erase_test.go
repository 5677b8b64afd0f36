package rights_test

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/minio/minio-go/v7/pkg/credentials"
	"github.com/xuri/excelize/v2"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/internal/ledger"
	"github.com/dropout-operator/dropout-operator/internal/rights"
	"github.com/dropout-operator/dropout-operator/internal/storage"
	"github.com/dropout-operator/dropout-operator/internal/storage/faulty"
	"github.com/dropout-operator/dropout-operator/internal/storage/s3test"
)

func erase(t *testing.T, book *ledger.Ledger, keys ...string) (rights.Erased, error) {
	return rights.Erase(t.Context(), book, []string{"student_id"}, keys, time.Now())
}

func firstListed(t *testing.T, book *ledger.Ledger, run *ledger.Manifest) string {
	return must(book.Top(t.Context(), run, 1))[0].Key()
}

// Any fault ends an erasure, so a lost reply to each call in turn leaves every state that a kill can.
func TestAnErasureLeavesNothingWhicheverCallFails(t *testing.T) {
	t.Parallel()
	server, folder := s3test.MinIO(t), storage.Folder(t.TempDir())
	c := newCampus(t, storage.Folder(t.TempDir()), "ann")
	run := c.publish(folder, "2022-1")
	marker, start := firstListed(t, ledger.New(folder, prefix), run), contents(t, folder)
	list, pruned := start[prefix+"/runs/"+string(run.ID)+"/list.csv"], prefix+"/runs/old-0000000000-0000000000/list.csv"
	start[prefix+"/scratch/new-0000000000-0000000000/result.zip"], start[prefix+"/runs/unfinished-0000000000-0000000000/list.csv"], start[pruned] = list, list, list

	for at := int64(1); ; at++ {
		connection, keys := server.Bucket(t)
		check(server.Admin.EnableVersioning(t.Context(), connection.Bucket))
		bucket := s3test.Open(t, connection, keys)
		for key, data := range start {
			check(bucket.Put(t.Context(), key, data, storage.Always))
		}
		check(bucket.Delete(t.Context(), pruned))
		if at == 1 && len(versionsWith(t, server, connection.Bucket, marker)) != 14 {
			t.Fatalf("the marker starts out in %q", versionsWith(t, server, connection.Bucket, marker))
		}
		book, broken := ledger.New(bucket, prefix), &faulty.Store{Store: bucket, Fault: faulty.ReplyLost, At: at}
		_, err := erase(t, ledger.New(broken, prefix), marker)
		if errors.Is(err, faulty.ErrInjected) != broken.Struck() {
			t.Fatalf("call %d: %v", at, err)
		}
		if err := book.Verify(t.Context(), must(book.Manifest(t.Context(), run.ID))); err != nil {
			t.Fatalf("after call %d: %v", at, err)
		}
		if broken.Struck() {
			must(erase(t, book, marker))
		}
		if left := versionsWith(t, server, connection.Bucket, marker); len(left) > 0 {
			t.Fatalf("after a fault in call %d, the marker is still in %q", at, left)
		}
		if !broken.Struck() {
			t.Logf("broke each of %d calls", at-1)
			if judged := c.publish(bucket, "2023-1").TrackRecord; len(judged) != 1 || judged[0].ListSize != run.List.Size-1 {
				t.Errorf("the next track record is %+v", judged)
			}
			return
		}
	}
}

func TestAnErasureTakesOnlyTheStudentsRows(t *testing.T) {
	dir := t.TempDir()
	folder := storage.Folder(dir)
	c, book := newCampus(t, storage.Folder(t.TempDir()), "ann", "bo"), ledger.New(folder, prefix)
	older, run := c.publish(folder, "2022-1"), c.publish(folder, "2022-2")
	top := must(book.Top(t.Context(), run, 4))
	first, third, before := top[0].Key(), top[2].Key(), contents(t, folder)
	partial := filepath.Join(dir, prefix, "runs", string(run.ID), ".partial-"+strings.Repeat("A", 26))
	check(os.WriteFile(partial, []byte(first), 0o600))

	erased := must(erase(t, book, first, "nobody", strings.ToLower(top[3].Key()), third))
	if _, err := os.Stat(partial); erased.Found != 2 || !slices.Equal(erased.Misspelled, []int{2}) || err == nil {
		t.Errorf("erased %+v, and of the partial file: %v", erased, err)
	}
	theirs, after := regexp.MustCompile(`(?m)^(`+first+`|`+third+`),.*\n`), contents(t, folder)
	for key, data := range after {
		switch {
		case holds(data, first) || holds(data, third):
			t.Errorf("%s still names a student", key)
		case strings.HasSuffix(key, ".xlsx"):
			rows := func(data []byte) [][]string {
				return must(must(excelize.OpenReader(bytes.NewReader(data))).GetRows("List"))
			}
			if book := must(excelize.OpenReader(bytes.NewReader(data))); len(must(book.GetRows("About this list"))) < 10 || must(book.GetCellType("List", "C2")) != excelize.CellTypeInlineString {
				t.Errorf("%s has lost its notes, or its ids are no text", key)
			}
			want := slices.DeleteFunc(rows(before[key]), func(row []string) bool { return row[2] == first || row[2] == third })
			if !slices.EqualFunc(rows(data), want, slices.Equal) {
				t.Errorf("%s has lost or kept the wrong rows", key)
			}
		case !strings.Contains(key, ".json") && !bytes.Equal(data, theirs.ReplaceAll(before[key], nil)):
			t.Errorf("%s has changed in other ways", key)
		}
	}
	check(book.Verify(t.Context(), older)) // by the manifest that was read before
	if log := string(after[prefix+"/erasures.jsonl"]); !strings.Contains(log, `"students":4`) || len(after) != len(before)+1 {
		t.Errorf("the record is %s, among %q", log, slices.Sorted(maps.Keys(after)))
	}

	check(folder.Put(t.Context(), prefix+"/published/list.csv", bytes.ReplaceAll(before[prefix+"/published/list.csv"], []byte(","), []byte(";")), storage.Always))
	if _, err := erase(t, book, first); !badinput.Is(err) || !strings.Contains(err.Error(), "published/list.csv") {
		t.Errorf("with a list that was saved over: %v", err)
	}
	if _, err := erase(t, ledger.New(folder, "elsewhere"), first); !errors.Is(err, ledger.ErrNoRuns) {
		t.Errorf("in the wrong prefix: %v", err)
	}
}

func TestStoredRunsCanBeExplainedAndErased(t *testing.T) {
	for _, stored := range []string{"flat", "history"} {
		dir := t.TempDir()
		check(os.CopyFS(dir, os.DirFS("../run/testdata/v1/"+stored)))
		book := ledger.New(storage.Folder(dir), "")
		run := must(book.Manifest(t.Context(), must(book.Latest(t.Context())).Run))
		key := firstListed(t, book, run)
		if e := must(rights.Explain(t.Context(), book, run, []string{key})); !e.Listed || e.Rank != 1 || e.Score < e.Cut.Score || len(e.Reasons) == 0 {
			t.Errorf("%s: %+v", stored, e)
		}
		must(rights.Erase(t.Context(), book, run.Spec.Cohort.ID, []string{key}, time.Now()))
		for name, data := range contents(t, storage.Folder(dir)) {
			if holds(data, key) {
				t.Errorf("%s still names the student", name)
			}
		}
		check(book.Verify(t.Context(), must(book.Manifest(t.Context(), run.ID))))
	}
}

func TestTheManualsPoliciesGrantEnoughAndNoMore(t *testing.T) {
	t.Parallel()
	server := s3test.MinIO(t)
	connection, owner := server.Bucket(t)
	check(server.Admin.EnableVersioning(t.Context(), connection.Bucket))
	var users []*storage.S3
	for _, block := range regexp.MustCompile("(?s)```json\n(.*?)```").FindAllStringSubmatch(string(must(os.ReadFile("../../docs/students-data.md"))), -1) {
		role := must(credentials.NewSTSAssumeRole(server.Endpoint, credentials.STSAssumeRoleOptions{
			AccessKey: owner.AccessKeyID, SecretKey: owner.SecretAccessKey, Policy: strings.ReplaceAll(block[1], ":registrar", ":"+connection.Bucket),
		}))
		keys := must(role.GetWithContext(nil))
		users = append(users, s3test.Open(t, connection, storage.Credentials{AccessKeyID: keys.AccessKeyID, SecretAccessKey: keys.SecretAccessKey, SessionToken: keys.SessionToken}))
	}
	operator, officer, adviser, everything := users[0], users[1], users[2], s3test.Open(t, connection, owner)
	c := newCampus(t, everything, owner.AccessKeyID, owner.AccessKeyID+"2", "../"+owner.AccessKeyID, "*")
	c.exports = operator
	marker := firstListed(t, ledger.New(officer, prefix), c.publish(operator, "2022-1"))

	var readable []string
	for _, object := range must(everything.List(t.Context(), "")) {
		if _, err := adviser.Stat(t.Context(), object.Key); !errors.Is(err, storage.ErrDenied) {
			readable = append(readable, object.Key)
		}
	}
	own := prefix + "/published/lists/" + owner.AccessKeyID + "/"
	if !slices.Equal(readable, []string{own + "list.csv", own + "list.xlsx"}) || len(must(adviser.List(t.Context(), own))) != 2 {
		t.Errorf("an adviser reads %q", readable)
	}
	_, listing := adviser.List(t.Context(), prefix+"/published/lists/")
	_, reading := officer.Stat(t.Context(), "exports/terms.csv")
	for i, err := range []error{listing, reading, operator.Put(t.Context(), "exports/terms.csv", nil, storage.Always)} {
		if !errors.Is(err, storage.ErrDenied) {
			t.Errorf("call %d: %v", i, err)
		}
	}
	must(erase(t, ledger.New(officer, prefix), marker))
	if left := versionsWith(t, server, connection.Bucket, marker); len(left) > 0 {
		t.Errorf("the marker is still in %q", left)
	}
}

func TestThePublishedFolderFollowsTheListWhicheverCallFails(t *testing.T) {
	folder := storage.Folder(t.TempDir())
	first := newCampus(t, storage.Folder(t.TempDir()), "ann", "bo").publish(folder, "2022-1")
	second := newCampus(t, storage.Folder(t.TempDir()), "bo", "cy").publish(folder, "2022-2")
	book := ledger.New(folder, prefix)
	mirrors := func(run *ledger.Manifest, gone string) {
		t.Helper()
		check(book.Mirror(t.Context(), run))
		for _, name := range []string{"list.csv", "scores.csv", "lists/bo/list.csv"} {
			stamp := fmt.Sprintf(",%s,%s,%s\n", run.Term, run.ID, run.Created.Format(time.DateOnly))
			want := strings.Replace(strings.ReplaceAll(string(must(book.ReadFile(t.Context(), run, name))), "\n", stamp), stamp, ",term,run,date\n", 1)
			if got := string(read(t, folder, prefix+"/published/"+name)); got != want {
				t.Fatalf("%s begins %.300s", name, got)
			}
		}
		if left := must(folder.List(t.Context(), prefix+"/published/lists/"+gone+"/")); len(left) > 0 {
			t.Fatalf("%s still has a list", gone)
		}
	}
	mirrors(second, "ann")
	for at, struck := int64(1), true; struck; at++ {
		for _, next := range []*ledger.Manifest{first, second} { // the operator tries again, or has changed its mind
			broken := &faulty.Store{Store: folder, Fault: faulty.Killed, At: at}
			check(book.Mirror(t.Context(), second))
			_ = ledger.New(broken, prefix).Mirror(t.Context(), first)
			mirrors(next, map[*ledger.Manifest]string{first: "cy", second: "ann"}[next])
			struck = broken.Struck()
		}
	}
	check(book.Mirror(t.Context(), nil))
	if left := must(folder.List(t.Context(), prefix+"/published/")); len(left) != 1 {
		t.Errorf("with nothing published there are %v", left)
	}
}

func TestTheNextRunClearsWhatAKilledOneLeft(t *testing.T) {
	dir := t.TempDir()
	killed := filepath.Join(dir, prefix, "scratch", "killed-0000000000-0000000000")
	partial, notOurs := filepath.Join(killed, ".partial-"+rand.Text()), filepath.Join(killed, ".partial-notes")
	check(errors.Join(os.MkdirAll(killed, 0o700), os.WriteFile(partial, nil, 0o600), os.WriteFile(notOurs, nil, 0o600)))
	newCampus(t, storage.Folder(t.TempDir()), "ann").publish(storage.Folder(dir), "2022-1")
	if left := must(os.ReadDir(killed)); len(left) != 1 || left[0].Name() != filepath.Base(notOurs) {
		t.Errorf("%v is left", left)
	}
}
