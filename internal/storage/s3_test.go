package storage_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/internal/storage"
	"github.com/dropout-operator/dropout-operator/internal/storage/s3test"
)

// meddler stands between the client and a real server.
type meddler func(w http.ResponseWriter, r *http.Request, server http.Handler)

func proxyTo(t *testing.T, endpoint string) http.Handler {
	target, err := url.Parse(endpoint)
	must(t, err)
	return httputil.NewSingleHostReverseProxy(target)
}

func TestS3(t *testing.T) {
	t.Parallel()
	server := s3test.MinIO(t)
	through := func(t *testing.T, meddle meddler) storage.Store {
		connection, keys := server.Bucket(t)
		proxy := proxyTo(t, server.Endpoint)
		front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { meddle(w, r, proxy) }))
		t.Cleanup(front.Close)
		connection.Endpoint = front.URL
		return s3test.Open(t, connection, keys)
	}

	t.Run("a large write is one PUT of known size that keeps its condition", func(t *testing.T) {
		data := make([]byte, 17<<20) // the library would split anything over 16 MiB
		var writes atomic.Int32
		store := through(t, func(w http.ResponseWriter, r *http.Request, server http.Handler) {
			if r.Method == http.MethodPut || r.Method == http.MethodPost {
				writes.Add(1)
				if r.ContentLength != int64(len(data)) || r.Header.Get("If-None-Match") != "*" {
					t.Errorf("%s of %d bytes with headers %v", r.Method, r.ContentLength, r.Header)
				}
			}
			server.ServeHTTP(w, r)
		})
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		must(t, store.Put(t.Context(), "large", data, storage.IfAbsent))
		runtime.ReadMemStats(&after)
		if allocated := after.TotalAlloc - before.TotalAlloc; writes.Load() != 1 || allocated > 100<<20 {
			t.Errorf("%d requests, %d bytes allocated", writes.Load(), allocated)
		}
	})

	t.Run("a lost reply is no conflict", func(t *testing.T) {
		var writes atomic.Int32
		store := through(t, func(w http.ResponseWriter, r *http.Request, server http.Handler) {
			if r.Method == http.MethodPut && writes.Add(1) == 1 {
				server.ServeHTTP(httptest.NewRecorder(), r)
				panic(http.ErrAbortHandler)
			}
			server.ServeHTTP(w, r)
		})
		must(t, store.Put(t.Context(), "key", []byte("mine"), storage.IfAbsent))
		if writes.Load() != 2 {
			t.Errorf("%d writes, want the lost one and its retry", writes.Load())
		}
	})

	t.Run("a server without conditional writes", func(t *testing.T) {
		store := through(t, func(w http.ResponseWriter, r *http.Request, server http.Handler) {
			if r.Header.Get("If-None-Match")+r.Header.Get("If-Match") != "" {
				w.WriteHeader(http.StatusNotImplemented)
				return
			}
			server.ServeHTTP(w, r)
		})
		contract["conditions hold, and a repeated write succeeds"](t, store)
	})

	t.Run("each of S3's answers to a lost race is a conflict", func(t *testing.T) {
		for code, status := range map[string]int{"PreconditionFailed": 412, "ConditionalRequestConflict": 409, "NoSuchKey": 404} {
			var store storage.Store
			store = through(t, func(w http.ResponseWriter, r *http.Request, server http.Handler) {
				if r.Header.Get("If-Match") == "" {
					server.ServeHTTP(w, r)
					return
				}
				put(t, store, "key", "the rival's")
				refuse(w, status, code)
			})
			wantError(t, store.Put(t.Context(), "key", []byte("new"), storage.IfUnchanged(put(t, store, "key", "old"))), storage.ErrConflict)
		}
	})

	t.Run("an expired token is named, although the reply to HEAD has no body", func(t *testing.T) {
		store := through(t, func(w http.ResponseWriter, r *http.Request, server http.Handler) {
			if r.URL.Query().Has("location") {
				server.ServeHTTP(w, r)
				return
			}
			refuse(w, http.StatusBadRequest, "ExpiredToken")
		})
		wantEveryCall(t, store, func(err error) bool {
			return errors.Is(err, storage.ErrDenied) && strings.Contains(err.Error(), "expired")
		})
	})

	t.Run("a download cut short is a passing fault", func(t *testing.T) {
		store := through(t, func(w http.ResponseWriter, r *http.Request, server http.Handler) {
			if r.Method == http.MethodGet && strings.HasSuffix(r.URL.Path, "/key") {
				w = halfWriter{w}
			}
			server.ServeHTTP(w, r)
		})
		if _, err := storage.ReadAll(t.Context(), store, put(t, store, "key", "a whole file"), 100); err == nil || badinput.Is(err) {
			t.Errorf("got %v", err)
		}
	})

	t.Run("a listing follows its pages, and fails when cancelled between them", func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		var pages atomic.Int32
		store := through(t, func(w http.ResponseWriter, r *http.Request, server http.Handler) {
			if !r.URL.Query().Has("list-type") {
				server.ServeHTTP(w, r)
				return
			}
			page := pages.Add(1)
			if page == 4 {
				cancel()
			}
			fmt.Fprintf(w, `<ListBucketResult><IsTruncated>%t</IsTruncated><NextContinuationToken>next</NextContinuationToken>
				<Contents><Key>folder/</Key></Contents><Contents><Key>%d</Key></Contents></ListBucketResult>`, page != 2, page)
		})
		if objects, err := store.List(ctx, ""); len(objects) != 2 || err != nil {
			t.Errorf("got %v, %v", objects, err)
		}
		_, err := store.List(ctx, "")
		wantError(t, err, context.Canceled)
	})

	t.Run("a versioned bucket yields the pinned content after an overwrite", func(t *testing.T) {
		connection, keys := server.Bucket(t)
		must(t, server.Admin.EnableVersioning(t.Context(), connection.Bucket))
		store := s3test.Open(t, connection, keys)
		pinned := put(t, store, "key", "old")
		put(t, store, "key", "new")
		overwritten := read(t, store, pinned)
		must(t, store.Delete(t.Context(), "key"))
		if deleted := read(t, store, pinned); overwritten != "old" || deleted != "old" {
			t.Errorf("read %q and %q", overwritten, deleted)
		}
	})

	t.Run("a missing bucket and wrong keys are bad input", func(t *testing.T) {
		connection, keys := server.Bucket(t)
		for _, region := range []string{"", "us-east-1"} {
			connection.Region = region
			absent := storage.Connection{Endpoint: server.Endpoint, Bucket: "absent", Region: region}
			wantEveryCall(t, s3test.Open(t, absent, keys), func(err error) bool { return errors.Is(err, storage.ErrNoBucket) })
			for _, wrong := range []storage.Credentials{{AccessKeyID: "nobody", SecretAccessKey: "x"}, {AccessKeyID: keys.AccessKeyID, SecretAccessKey: "x"}} {
				wantEveryCall(t, s3test.Open(t, connection, wrong), func(err error) bool { return errors.Is(err, storage.ErrDenied) && badinput.Is(err) })
			}
		}
	})
}

func refuse(w http.ResponseWriter, status int, code string) {
	w.WriteHeader(status)
	fmt.Fprintf(w, "<Error><Code>%s</Code></Error>", code)
}

type halfWriter struct{ http.ResponseWriter }

func (h halfWriter) Write(p []byte) (int, error) {
	_, err := h.ResponseWriter.Write(p[:len(p)/2])
	return len(p), err
}

func wantEveryCall(t *testing.T, store storage.Store, right func(error) bool) {
	t.Helper()
	_, statErr := store.Stat(t.Context(), "key")
	_, listErr := store.List(t.Context(), "")
	_, openErr := store.Open(t.Context(), storage.Object{Key: "key"})
	for call, err := range map[string]error{
		"Stat": statErr, "List": listErr, "Open": openErr,
		"Put": store.Put(t.Context(), "key", []byte("x"), storage.Always), "Delete": store.Delete(t.Context(), "key"),
	} {
		if err == nil || !right(err) {
			t.Errorf("%s: %v", call, err)
		}
	}
}

func TestNothingAServerSendsReachesAnError(t *testing.T) {
	t.Parallel()
	const marker = "MARKER"
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a redirect was followed") }))
	t.Cleanup(elsewhere.Close)
	for name, reply := range map[string]struct {
		raw      string
		badInput bool
	}{
		"S3 error":   {"HTTP/1.1 400 MARKER\r\nX-Minio-Error-Desc: MARKER\r\n\r\n<Error><Code>MARKER</Code><Message>MARKER</Message></Error>", true},
		"web page":   {"HTTP/1.1 403 Forbidden\r\n\r\nMARKER", true},
		"redirect":   {"HTTP/1.1 307 Temporary Redirect\r\nLocation: " + elsewhere.URL + "/MARKER\r\n\r\n", true},
		"overloaded": {"HTTP/1.1 503 Service Unavailable\r\n\r\nMARKER", false},
		"not HTTP":   {"MARKER\r\n\r\n", false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				_, _ = io.Copy(io.Discard, r.Body) // Closing with bytes unread would reset the connection.
				if conn, _, err := http.NewResponseController(w).Hijack(); err == nil {
					fmt.Fprint(conn, reply.raw)
					conn.Close()
				}
			}))
			defer server.Close()
			connection := storage.Connection{Endpoint: server.URL, Bucket: "bucket"}
			wantEveryCall(t, s3test.Open(t, connection, storage.Credentials{AccessKeyID: "a", SecretAccessKey: "b"}), func(err error) bool {
				return !strings.Contains(err.Error(), marker) && badinput.Is(err) == reply.badInput && storage.IsRefusal(err) == reply.badInput
			})
			connection.WebIdentity = &storage.WebIdentity{STSEndpoint: server.URL}
			wantEveryCall(t, s3test.Open(t, connection, storage.Credentials{Token: func() (string, error) { return "token", nil }}), func(err error) bool {
				return !strings.Contains(err.Error(), marker)
			})
		})
	}
}
