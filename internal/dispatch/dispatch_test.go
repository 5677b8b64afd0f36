package dispatch_test

import (
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/internal/dispatch"
	"github.com/dropout-operator/dropout-operator/internal/ledger"
	"github.com/dropout-operator/dropout-operator/internal/snapshot"
	"github.com/dropout-operator/dropout-operator/internal/storage"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestAnOrderFitsAnEnvironmentVariable(t *testing.T) {
	order := dispatch.Order{Connection: storage.Connection{Bucket: "b"}, Prefix: "$(AWS_SECRET_ACCESS_KEY)", Spec: ledger.Spec{Selection: spec.Selection{Coverage: "80%", Seed: 1<<53 + 1}}, Shards: 4}
	addParts := func(count int) {
		for i := range count {
			key := fmt.Sprintf("snapshots/2027-1/part-%05d-5a1c9e0e-7c1b-4f0a-9d3e-2b6f8a4c1d7e-c000.snappy.parquet", i)
			order.Inputs = append(order.Inputs, ledger.Input{Path: "snapshots/{term}/", Object: storage.Object{Key: key, Size: int64(i), ETag: rand.Text() + "abcdef"}})
		}
	}
	addParts(2000)
	encoded := must(order.Encode())
	equal(t, must(dispatch.DecodeOrder(encoded)), order)
	equal(t, strings.Contains(encoded, "$"), false)
	addParts(4000)
	_, tooLong := order.Encode()
	_, unset := dispatch.DecodeOrder("")
	equal(t, []bool{badinput.Is(tooLong), badinput.Is(unset)}, []bool{true, true})
}

func TestAFailureSurvivesTheTerminationMessage(t *testing.T) {
	full := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadRequest) }))
	defer full.Close()
	bucket := must(storage.NewS3(storage.Connection{Endpoint: full.URL, Bucket: "full", Region: "here"}, storage.Credentials{AccessKeyID: "a", SecretAccessKey: "b"}))
	defer bucket.Close()
	for kind, cause := range map[dispatch.FailureKind]error{
		dispatch.Refused: bucket.Put(t.Context(), "key", []byte("data"), storage.Always),
		dispatch.Passing: errors.New("down"), dispatch.BadInput: storage.ErrNotFound, dispatch.Denied: storage.ErrDenied,
		dispatch.StaleSnapshot: snapshot.ErrStale, dispatch.InputChanged: storage.ErrChanged,
	} {
		err := fmt.Errorf("file: %w", cause)
		got, _ := dispatch.ParseFailure(dispatch.FailureOf(err).String())
		equal(t, got, dispatch.Failure{Kind: kind, Message: err.Error()})
	}
	long := dispatch.FailureOf(errors.New(strings.Repeat("학", 5000))).String()
	_, foreign := dispatch.ParseFailure("panic: boom")
	equal(t, []bool{len(long) < 4096, utf8.ValidString(long), foreign}, []bool{true, true, false})
}

func TestTheCureSurvivesInjectedContainers(t *testing.T) {
	const fault, cure = "cohort.csv has no column status, only ", "; correct cohort.outcome.column"
	for columns := 0; columns < 1000; columns += 7 {
		failure := dispatch.Failure{Kind: dispatch.BadInput, Message: fault + strings.Repeat("학과, ", columns) + cure}
		written := failure.String()
		for containers := 1; containers <= 20; containers++ {
			// This is what the kubelet's normalizeStatus leaves.
			got, _ := dispatch.ParseFailure(written[:min(len(written), 4<<10, 12<<10/containers)])
			whole := containers <= 5 && len(failure.Message) <= 1700
			if !strings.HasPrefix(got.Message, fault) || !strings.HasSuffix(got.Message, cure) || whole && got != failure {
				t.Fatalf("with %d columns and %d containers, the operator reads %+v", columns, containers, got)
			}
		}
	}
}
