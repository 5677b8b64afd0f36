package storage_test

import (
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/internal/storage"
	"github.com/dropout-operator/dropout-operator/internal/storage/s3test"
)

func TestAccess(t *testing.T) {
	t.Parallel()
	server := s3test.MinIO(t, "MINIO_KMS_SECRET_KEY=lists:"+base64.StdEncoding.EncodeToString(make([]byte, 32)))
	roundTrip := func(t *testing.T, connection storage.Connection, keys storage.Credentials) {
		t.Helper()
		store := s3test.Open(t, connection, keys)
		if got := read(t, store, put(t, store, "key", "content")); got != "content" {
			t.Errorf("read %q", got)
		}
	}
	role, err := credentials.NewSTSAssumeRole(server.Endpoint, credentials.STSAssumeRoleOptions{
		AccessKey: server.Credentials.AccessKeyID, SecretKey: server.Credentials.SecretAccessKey,
	})
	must(t, err)
	temporary, err := role.GetWithContext(nil)
	must(t, err)

	t.Run("temporary keys, as echo writes them", func(t *testing.T) {
		connection, _ := server.Bucket(t)
		secret := map[string]string{
			"AWS_ACCESS_KEY_ID": temporary.AccessKeyID, "AWS_SECRET_ACCESS_KEY": temporary.SecretAccessKey, "AWS_SESSION_TOKEN": temporary.SessionToken,
		}
		keys := storage.Keys(func(name string) string { return secret[name] + "\n" })
		roundTrip(t, connection, keys)
		keys.SessionToken = "wrong"
		wantEveryCall(t, s3test.Open(t, connection, keys), badinput.Is)
	})

	t.Run("web identity", func(t *testing.T) {
		// MinIO's own STS would need an OpenID provider, so this one hands out keys that MinIO issued.
		sts := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.FormValue("WebIdentityToken") != "good" || r.FormValue("RoleArn") != "role" {
				w.WriteHeader(http.StatusBadRequest)
				fmt.Fprint(w, `<ErrorResponse xmlns="https://sts.amazonaws.com/doc/2011-06-15/"><Error><Code>InvalidIdentityToken</Code></Error></ErrorResponse>`)
				return
			}
			fmt.Fprintf(w, `<AssumeRoleWithWebIdentityResponse xmlns="https://sts.amazonaws.com/doc/2011-06-15/"><AssumeRoleWithWebIdentityResult><Credentials>
				<AccessKeyId>%s</AccessKeyId><SecretAccessKey>%s</SecretAccessKey><SessionToken>%s</SessionToken>
				</Credentials></AssumeRoleWithWebIdentityResult></AssumeRoleWithWebIdentityResponse>`,
				temporary.AccessKeyID, temporary.SecretAccessKey, temporary.SessionToken)
		}))
		defer sts.Close()
		connection, rootKeys := server.Bucket(t)
		file := filepath.Join(t.TempDir(), "token")
		connection.WebIdentity = &storage.WebIdentity{STSEndpoint: sts.URL, RoleARN: "role", TokenFile: file}
		roundTrip(t, connection, storage.Credentials{Token: func() (string, error) { return "good", nil }})

		must(t, os.WriteFile(file, []byte("bad"), 0o600))
		store := s3test.Open(t, connection, rootKeys) // keys are no fallback
		_, err := store.List(t.Context(), "")
		wantError(t, err, storage.ErrDenied)
		must(t, os.WriteFile(file, []byte("good\n"), 0o600))
		put(t, store, "rotated", "x")
	})

	t.Run("TLS by default, with a private CA", func(t *testing.T) {
		front := httptest.NewUnstartedServer(proxyTo(t, server.Endpoint))
		front.Config.ErrorLog = log.New(io.Discard, "", 0)
		front.StartTLS()
		defer front.Close()
		connection, keys := server.Bucket(t)
		connection.Endpoint = strings.TrimPrefix(server.Endpoint, "http://")
		wantEveryCall(t, s3test.Open(t, connection, keys), func(err error) bool { return badinput.Is(err) && strings.Contains(err.Error(), "http://") })
		connection.Endpoint, connection.PathStyle = strings.TrimPrefix(front.URL, "https://"), true
		wantEveryCall(t, s3test.Open(t, connection, keys), func(err error) bool { return badinput.Is(err) && strings.Contains(err.Error(), "CA") })
		connection.CA = string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: front.Certificate().Raw}))
		roundTrip(t, connection, keys)
	})

	for encryption, key := range map[string]string{storage.SSES3: "", storage.SSEKMS: "lists"} {
		t.Run("encryption with "+encryption, func(t *testing.T) {
			connection, keys := server.Bucket(t)
			connection.Encryption, connection.KMSKeyID = encryption, key
			roundTrip(t, connection, keys)
			info, err := server.Admin.StatObject(t.Context(), connection.Bucket, "key", minio.StatObjectOptions{})
			must(t, err)
			if got := info.Metadata.Get("X-Amz-Server-Side-Encryption"); got != encryption {
				t.Errorf("stored with encryption %q", got)
			}
			// An ETag is no digest here, and must still pin reads and guard writes.
			store := s3test.Open(t, connection, keys)
			contract["conditions hold, and a repeated write succeeds"](t, store)
			contract["a listing is deep, sorted and within its prefix"](t, store)
		})
	}
}

func TestCredentialsAreNeverLookedFor(t *testing.T) {
	t.Setenv(storage.AccessKeyIDName, "ambient")
	t.Setenv(storage.SecretAccessKeyName, "ambient")
	_, err := storage.NewS3(storage.Connection{Endpoint: "127.0.0.1:1", Bucket: "bucket"}, storage.Credentials{})
	wantError(t, err, storage.ErrDenied)
}
