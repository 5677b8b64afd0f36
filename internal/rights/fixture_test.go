package rights_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"testing"

	"github.com/minio/minio-go/v7"

	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/internal/ledger"
	"github.com/dropout-operator/dropout-operator/internal/run"
	"github.com/dropout-operator/dropout-operator/internal/storage"
	"github.com/dropout-operator/dropout-operator/internal/storage/s3test"
	"github.com/dropout-operator/dropout-operator/internal/synthetic"
)

const prefix = "results"

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// campus is a university's exports, in which each student has a name and one of the advisers.
type campus struct {
	*testing.T
	exports storage.Store
	spec    ledger.Spec
}

func newCampus(t *testing.T, exports storage.Store, advisers ...string) *campus {
	files, cohort := synthetic.University(600, 1)
	rows := strings.Split(strings.TrimSpace(string(files["students.csv"])), "\n")
	rows[0] += ",name,adviser"
	for i := 1; i < len(rows); i++ {
		rows[i] += fmt.Sprintf(",Name of %.8s,%s", rows[i], advisers[i%len(advisers)])
	}
	check(exports.Put(t.Context(), "exports/terms.csv", files["terms.csv"], storage.Always))
	check(exports.Put(t.Context(), "exports/students.csv", []byte(strings.Join(rows, "\n")), storage.Always))
	cohort.Path, cohort.History.Students, cohort.Carry, cohort.SplitBy = "exports/terms.csv", "exports/students.csv", []string{"name"}, "adviser"
	selection := spec.Selection{Learners: []string{"lasso"}, Samplers: []string{"none"}, Grids: map[string]spec.Grid{"lasso": {"step": {12}}}, Capacity: "30"}
	return &campus{t, exports, ledger.Spec{Cohort: cohort, Selection: selection}}
}

func (c *campus) publish(to storage.Store, asOf string) *ledger.Manifest {
	c.Helper()
	c.spec.AsOf = asOf
	result := must(run.Local(c.Context(), run.Request{Source: c.exports, Ledger: ledger.New(to, prefix), Spec: c.spec}))
	if len(result.Holds) > 0 {
		c.Fatal(result.Holds)
	}
	return result.Manifest
}

func read(t *testing.T, from storage.Reader, key string) []byte {
	return must(storage.ReadAll(t.Context(), from, storage.Object{Key: key}, 1<<30))
}

func contents(t *testing.T, from storage.Reader) map[string][]byte {
	all := map[string][]byte{}
	for _, object := range must(from.List(t.Context(), "")) {
		all[object.Key] = read(t, from, object.Key)
	}
	return all
}

// holds looks inside archives too.
func holds(data []byte, text string) bool {
	if archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data))); err == nil {
		for _, entry := range archive.File {
			if holds(must(fs.ReadFile(archive, entry.Name)), text) {
				return true
			}
		}
	}
	return bytes.Contains(data, []byte(text))
}

// versionsWith reads every version of every object under the prefix, as the server's owner.
func versionsWith(t *testing.T, server *s3test.Server, bucket, text string) (keys []string) {
	for version := range server.Admin.ListObjectsIter(t.Context(), bucket, minio.ListObjectsOptions{Prefix: prefix, Recursive: true, WithVersions: true}) {
		check(version.Err)
		if version.IsDeleteMarker {
			continue
		}
		body := must(server.Admin.GetObject(t.Context(), bucket, version.Key, minio.GetObjectOptions{VersionID: version.VersionID}))
		if holds(must(io.ReadAll(body)), text) || strings.Contains(version.Key, text) {
			keys = append(keys, version.Key)
		}
		body.Close()
	}
	return keys
}
