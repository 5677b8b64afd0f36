package storage

import (
	"errors"
	"net"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
)

// Only the decision is tested: nothing here opens a socket.
func TestLinkLocalAddressesAreRefusedByDefault(t *testing.T) {
	for host, refused := range map[string]bool{
		"169.254.169.254": true, "169.254.0.1": true, "::ffff:169.254.169.254": true, "fe80::1%eth0": true, "fd00:ec2::254": true,
		"10.0.0.1": false, "127.0.0.1": false, "fd12::1": false, "192.0.2.1": false,
	} {
		address := net.JoinHostPort(host, "80")
		dialErr := Connection{}.dialer().Control("tcp", address, nil)
		_, proxyErr := Connection{}.proxy(&http.Request{URL: &url.URL{Scheme: "http", Host: address}})
		if errors.Is(dialErr, errLinkLocal) != refused || errors.Is(proxyErr, errLinkLocal) != refused {
			t.Errorf("%s: the dialer says %v and the proxy %v", host, dialErr, proxyErr)
		}
		if err := (Connection{AllowLinkLocal: true}).dialer().Control("tcp", address, nil); err != nil {
			t.Errorf("%s, when allowed: %v", host, err)
		}
	}
	if err := classify(&url.Error{Err: &net.OpError{Op: "dial", Err: errLinkLocal}}); !badinput.Is(err) {
		t.Errorf("the refusal would be retried: %v", err)
	}
}

func TestParseEndpoint(t *testing.T) {
	for endpoint, want := range map[string]string{
		"s3.example.edu":               "https://s3.example.edu",
		"s3.example.edu:9000":          "https://s3.example.edu:9000",
		"HTTP://MinIO:9000/":           "http://minio:9000",
		"https://[::1]:9000":           "https://[::1]:9000",
		"":                             "",
		"s3://bucket":                  "",
		"https://host/bucket":          "",
		"https://host?x=1":             "",
		"https://user:hunter2@host":    "",
		"https://user:hunter2@host:x1": "",
	} {
		got, err := ParseEndpoint(endpoint)
		if want == "" && (!badinput.Is(err) || strings.Contains(err.Error(), "hunter2")) || want != "" && (err != nil || got.String() != want) {
			t.Errorf("%q: got %v, %v; want %q", endpoint, got, err, want)
		}
	}
}
