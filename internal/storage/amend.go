package storage

import (
	"context"
	"errors"
	"net/http"
	"regexp"
	"strings"

	"github.com/minio/minio-go/v7/pkg/credentials"
	"github.com/minio/minio-go/v7/pkg/signer"
)

// amender changes what minio-go has no setting for, and signs the request again if it did.
type amender struct {
	next http.RoundTripper
	keys *credentials.Credentials
	// host is where every request goes. For AWS, minio-go would make up another from the region.
	host string
}

type bareETagKey struct{}

// withBareETag asks for If-Match without the quotes that minio-go always adds.
func withBareETag(ctx context.Context) context.Context {
	return context.WithValue(ctx, bareETagKey{}, true)
}

// signingScope finds the region and the service in a version 4 signature.
var signingScope = regexp.MustCompile(`/\d{8}/([^/]*)/([^/]+)/aws4_request`)

func (a amender) RoundTrip(request *http.Request) (*http.Response, error) {
	bare := request.Context().Value(bareETagKey{}) != nil && request.Method == http.MethodPut
	if request.URL.Host == a.host && !bare {
		return a.next.RoundTrip(request)
	}
	scope := signingScope.FindStringSubmatch(request.Header.Get("Authorization"))
	if scope == nil {
		return nil, errors.New("the request has no version 4 signature")
	}
	keys, err := a.keys.GetWithContext(nil)
	if err != nil {
		return nil, err
	}
	amended := request.Clone(request.Context())
	amended.URL.Host, amended.Host = a.host, a.host
	if bare {
		amended.Header.Set("If-Match", strings.Trim(request.Header.Get("If-Match"), `"`))
	}
	return a.next.RoundTrip(signer.SignV4WithServiceType(*amended, keys.AccessKeyID, keys.SecretAccessKey, keys.SessionToken, scope[1], scope[2]))
}

// asStored undoes Google Cloud Storage's decompressive transcoding: unless a request accepts gzip,
// an object with that Content-Encoding is served unpacked, without its length or its own ETag.
// Accepting gzip from the start would invite proxies to compress all other objects.
type asStored struct{ next http.RoundTripper }

func (s asStored) RoundTrip(request *http.Request) (*http.Response, error) {
	reply, err := s.next.RoundTrip(request)
	if err != nil || !mayBeUnpacked(request, reply) {
		return reply, err
	}
	accepting := request.Clone(request.Context())
	accepting.Header.Set("Accept-Encoding", "gzip") // It is never signed.
	packed, err := s.next.RoundTrip(accepting)
	if err == nil && packed.StatusCode == http.StatusOK && packed.ContentLength < 0 {
		// A stored object has a length, so it was a proxy that dropped the first one.
		packed.Body.Close()
		return reply, nil
	}
	reply.Body.Close()
	return packed, err
}

func mayBeUnpacked(request *http.Request, reply *http.Response) bool {
	read := request.Method == http.MethodGet || request.Method == http.MethodHead
	object := read && reply.StatusCode == http.StatusOK && reply.Header.Get("Last-Modified") != ""
	return object && reply.Header.Get("Content-Encoding") == "" &&
		(reply.ContentLength < 0 || reply.Header.Get("X-Goog-Stored-Content-Encoding") == "gzip")
}
