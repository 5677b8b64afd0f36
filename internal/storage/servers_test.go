package storage_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/signer"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/internal/storage"
	"github.com/dropout-operator/dropout-operator/internal/storage/s3test"
)

// Each server here is played by a local meddler in front of a real MinIO, which checks the signatures.

// ceph is RGW in the versions that compare If-Match with the stored ETag by strncmp, so that a
// quoted one never matches. DigitalOcean Spaces answers likewise.
func ceph(w http.ResponseWriter, r *http.Request, server http.Handler) {
	if r.Method == http.MethodPut && strings.HasPrefix(r.Header.Get("If-Match"), `"`) {
		_, _ = io.Copy(io.Discard, r.Body)
		refuse(w, http.StatusPreconditionFailed, "PreconditionFailed")
		return
	}
	server.ServeHTTP(w, r)
}

// google follows Cloud Storage's pages "Request preconditions", by which ETags are conditions only
// for reads, and "Transcoding of gzip-compressed files".
func google(keys storage.Credentials) meddler {
	return func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		if r.Method == http.MethodPut {
			r.Header.Del("If-Match")
			r.Header.Del("If-None-Match")
			server.ServeHTTP(w, signer.SignV4(*r, keys.AccessKeyID, keys.SecretAccessKey, "", "us-east-1"))
			return
		}
		accepts := r.Header.Get("Accept-Encoding") == "gzip"
		r.Header.Set("Accept-Encoding", "identity")
		stored := httptest.NewRecorder()
		server.ServeHTTP(stored, r)
		maps.Copy(w.Header(), stored.Header())
		body := io.Reader(stored.Body)
		if stored.Header().Get("Content-Encoding") == "gzip" && !accepts {
			w.Header().Del("Content-Encoding")
			w.Header().Del("Content-Length")
			w.Header().Set("ETag", "W/"+w.Header().Get("ETag"))
			if unpacked, err := gzip.NewReader(stored.Body); err == nil {
				body = unpacked
			}
		}
		w.WriteHeader(stored.Code)
		_ = http.NewResponseController(w).Flush()
		_, _ = io.Copy(w, body)
	}
}

// compressing is a proxy that streams downloads, and packs them for a client that accepts it.
func compressing(w http.ResponseWriter, r *http.Request, server http.Handler) {
	if r.Method != http.MethodGet {
		server.ServeHTTP(w, r)
		return
	}
	accepts := r.Header.Get("Accept-Encoding") == "gzip"
	r.Header.Set("Accept-Encoding", "identity")
	stored := httptest.NewRecorder()
	server.ServeHTTP(stored, r)
	maps.Copy(w.Header(), stored.Header())
	w.Header().Del("Content-Length")
	body := stored.Body.Bytes()
	if accepts {
		w.Header().Set("Content-Encoding", "gzip")
		body = gzipped(body)
	}
	w.WriteHeader(stored.Code)
	_ = http.NewResponseController(w).Flush()
	_, _ = w.Write(body)
}

func gzipped(content []byte) []byte {
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, _ = packer.Write(content)
	_ = packer.Close()
	return packed.Bytes()
}

func TestServers(t *testing.T) {
	t.Parallel()
	// With the domain, MinIO takes a bucket's name from the host as AWS does.
	server := s3test.MinIO(t, "MINIO_DOMAIN=s3.eu-west-1.amazonaws.com")
	proxy := proxyTo(t, server.Endpoint)
	// behind opens a new bucket. Whatever its endpoint, the connections end at the meddler.
	behind := func(t *testing.T, meddle meddler, connection storage.Connection) (*storage.S3, string) {
		front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { meddle(w, r, proxy) }))
		t.Cleanup(front.Close)
		made, keys := server.Bucket(t)
		connection.Bucket = made.Bucket
		store := s3test.Open(t, connection, keys)
		store.ConnectTo(front.Listener.Addr().String())
		return store, made.Bucket
	}
	plain := storage.Connection{Endpoint: "http://s3.example.edu"}
	aws := func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		if !strings.HasSuffix(r.Host, ".s3.eu-west-1.amazonaws.com") {
			t.Errorf("a request went to %s", r.Host)
		}
		server.ServeHTTP(w, r)
	}

	for name, c := range map[string]struct {
		meddle     meddler
		connection storage.Connection
		// unguarded says that the server cannot settle a race.
		unguarded bool
	}{
		"Ceph RGW and DigitalOcean Spaces": {meddle: ceph, connection: plain},
		"AWS":                              {meddle: aws, connection: storage.Connection{Endpoint: "http://s3.eu-west-1.amazonaws.com"}},
		"Google Cloud Storage":             {meddle: google(server.Credentials), connection: plain, unguarded: true},
		"a compressing proxy":              {meddle: compressing, connection: plain},
	} {
		t.Run(name, func(t *testing.T) {
			store, _ := behind(t, c.meddle, c.connection)
			for name, clause := range contract {
				if !c.unguarded || name != oneWriterWins {
					t.Run(name, func(t *testing.T) { clause(t, store) })
				}
			}
		})
	}

	t.Run("on Ceph, a rival who writes between the two tries wins", func(t *testing.T) {
		var store storage.Store
		store, _ = behind(t, func(w http.ResponseWriter, r *http.Request, server http.Handler) {
			if match := r.Header.Get("If-Match"); match != "" && !strings.HasPrefix(match, `"`) {
				put(t, store, "key", "the rival's")
			}
			ceph(w, r, server)
		}, plain)
		wantError(t, store.Put(t.Context(), "key", []byte("mine"), storage.IfUnchanged(put(t, store, "key", "old"))), storage.ErrConflict)
		if got := read(t, store, storage.Object{Key: "key"}); got != "the rival's" {
			t.Errorf("the object holds %q", got)
		}
	})

	t.Run("a server that refuses every If-Match is at fault, and no other writer", func(t *testing.T) {
		store, _ := behind(t, func(w http.ResponseWriter, r *http.Request, server http.Handler) {
			if r.Header.Get("If-Match") != "" {
				refuse(w, http.StatusPreconditionFailed, "PreconditionFailed")
				return
			}
			server.ServeHTTP(w, r)
		}, plain)
		err := store.Put(t.Context(), "key", []byte("new"), storage.IfUnchanged(put(t, store, "key", "old")))
		if !storage.IsRefusal(err) || errors.Is(err, storage.ErrConflict) || read(t, store, storage.Object{Key: "key"}) != "old" {
			t.Errorf("got %v", err)
		}
	})

	t.Run("on Google, an object stored with Content-Encoding gzip arrives as it is stored", func(t *testing.T) {
		store, bucket := behind(t, google(server.Credentials), plain)
		packed := gzipped(bytes.Repeat([]byte("id,status\n"), 1000))
		_, err := server.Admin.PutObject(t.Context(), bucket, "cohort.csv", bytes.NewReader(packed), int64(len(packed)), minio.PutObjectOptions{ContentEncoding: "gzip"})
		must(t, err)
		named, err := store.Stat(t.Context(), "cohort.csv")
		must(t, err)
		listed, err := store.List(t.Context(), "")
		must(t, err)
		if named != listed[0] || named.Size != int64(len(packed)) || read(t, store, named) != string(packed) {
			t.Errorf("it is %+v by name and %+v in a listing, or has other content", named, listed[0])
		}
	})

	t.Run("on AWS, requests go to the endpoint whatever the region", func(t *testing.T) {
		for _, host := range []string{
			"s3.amazonaws.com", "s3.eu-west-1.amazonaws.com", "s3.dualstack.eu-west-1.amazonaws.com", "s3-eu-west-1.amazonaws.com",
			"s3.xx-newest-1.amazonaws.com", "s3.cn-north-1.amazonaws.com.cn", "s3.eu-west-1.amazonaws.com:8443",
			"s3-fips.us-east-2.amazonaws.com", "bucket.vpce-1a2b3c4d-5e6f.s3.eu-west-1.vpce.amazonaws.com",
		} {
			for _, connection := range []storage.Connection{{}, {Region: "eu-west-1"}, {Region: "eu-wset-1"}, {Region: "us-west-2", PathStyle: true}} {
				var want string
				connection.Endpoint = "http://" + host
				store, bucket := behind(t, func(w http.ResponseWriter, r *http.Request, _ http.Handler) {
					if r.Host != want || !strings.Contains(r.Header.Get("Authorization"), connection.Region+"/s3/") {
						t.Errorf("%+v: a request went to %s with %s", connection, r.Host, r.Header.Get("Authorization"))
					}
					refuse(w, http.StatusBadRequest, "AuthorizationHeaderMalformed")
				}, connection)
				want = host
				if !connection.PathStyle {
					want = bucket + "." + host
				}
				wantEveryCall(t, store, func(err error) bool { return badinput.Is(err) && strings.Contains(err.Error(), "storage.region") })
			}
		}
	})

	t.Run("a wrong clock is named, although the reply to HEAD has no body", func(t *testing.T) {
		store, _ := behind(t, func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
			refuse(w, http.StatusForbidden, "RequestTimeTooSkewed")
		}, storage.Connection{Endpoint: plain.Endpoint, Region: "us-east-1"})
		wantEveryCall(t, store, func(err error) bool { return !badinput.Is(err) && strings.Contains(err.Error(), "clock") })
	})
}
