package storage

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"syscall"
	"time"

	"github.com/minio/minio-go/v7/pkg/encrypt"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
)

// Connection says how to reach a bucket. It holds no secret.
type Connection struct {
	// Endpoint is a host, with an optional port. TLS is used unless it starts with http://.
	Endpoint string `json:"endpoint"`
	Bucket   string `json:"bucket"`
	// Region is asked of the server when empty.
	Region string `json:"region,omitempty"`
	// PathStyle puts the bucket in the path even where the host is known to take it in its name.
	PathStyle bool `json:"pathStyle,omitempty"`
	// CA holds PEM certificates to trust beside the system's.
	CA string `json:"ca,omitempty"`
	// Encryption is the server-side encryption of every write: "", [SSES3] or [SSEKMS].
	Encryption string `json:"encryption,omitempty"`
	// KMSKeyID is the key for SSEKMS, in place of the bucket's default.
	KMSKeyID string `json:"kmsKeyID,omitempty"`
	// WebIdentity, when set, is used in place of keys.
	WebIdentity *WebIdentity `json:"webIdentity,omitempty"`
	// AllowLinkLocal admits the addresses at which clouds serve a node's own credentials.
	AllowLinkLocal bool `json:"allowLinkLocal,omitempty"`
}

// The kinds of server-side encryption, as S3 names them.
const (
	SSES3  = "AES256"
	SSEKMS = "aws:kms"
)

// ParseEndpoint returns an endpoint's scheme and host, in lower case.
func ParseEndpoint(endpoint string) (*url.URL, error) {
	if !strings.Contains(endpoint, "://") {
		endpoint = "https://" + endpoint
	}
	parsed, err := url.Parse(strings.TrimSuffix(strings.ToLower(endpoint), "/"))
	if err == nil && parsed.Hostname() != "" && (parsed.Scheme == "https" || parsed.Scheme == "http") {
		if bare := (url.URL{Scheme: parsed.Scheme, Host: parsed.Host}); bare == *parsed {
			return parsed, nil
		}
	}
	// The endpoint is not repeated, since it may hold a password.
	return nil, badinput.Errorf("storage.endpoint must be a host with an optional port and no path, such as https://s3.example.edu")
}

func (c Connection) encryption() (encrypt.ServerSide, error) {
	switch c.Encryption {
	case "":
		return nil, nil
	case SSES3:
		return encrypt.NewSSE(), nil
	case SSEKMS:
		return encrypt.NewSSEKMS(c.KMSKeyID, nil)
	}
	return nil, badinput.Errorf("server-side encryption must be %s or %s, not %q", SSES3, SSEKMS, c.Encryption)
}

func (c Connection) transport() (*http.Transport, error) {
	security := &tls.Config{MinVersion: tls.VersionTLS12}
	if c.CA != "" {
		system, _ := x509.SystemCertPool() // without system roots, the CA stands alone
		security.RootCAs = cmp.Or(system, x509.NewCertPool())
		if !security.RootCAs.AppendCertsFromPEM([]byte(c.CA)) {
			return nil, badinput.Errorf("the storage's CA holds no PEM certificate")
		}
	}
	return &http.Transport{
		Proxy:                 c.proxy,
		DialContext:           c.dialer().DialContext,
		TLSClientConfig:       security,
		TLSHandshakeTimeout:   10 * time.Second,
		ResponseHeaderTimeout: time.Minute,
		IdleConnTimeout:       time.Minute,
		DisableCompression:    true, // an object must arrive as it is stored
	}, nil
}

// dialer judges each address after the name lookup, so that no name can lead to a refused one.
func (c Connection) dialer() *net.Dialer {
	return &net.Dialer{
		Timeout: 10 * time.Second,
		Control: func(_, address string, _ syscall.RawConn) error {
			host, _, _ := net.SplitHostPort(address)
			return c.admit(host)
		},
	}
}

// proxy judges the request's host too, because behind a proxy the dialer never sees it.
func (c Connection) proxy(request *http.Request) (*url.URL, error) {
	if err := c.admit(request.URL.Hostname()); err != nil {
		return nil, err
	}
	return http.ProxyFromEnvironment(request)
}

var (
	errLinkLocal = badinput.Errorf("the endpoint is at a link-local address, which is refused")
	// awsMetadata6 is link-local in purpose, though not in form.
	awsMetadata6 = netip.MustParsePrefix("fd00:ec2::/32")
)

func (c Connection) admit(host string) error {
	address, _ := netip.ParseAddr(host) // a name is judged once it is resolved
	address = address.Unmap().WithZone("")
	if !c.AllowLinkLocal && (address.IsLinkLocalUnicast() || awsMetadata6.Contains(address)) {
		return errLinkLocal
	}
	return nil
}
