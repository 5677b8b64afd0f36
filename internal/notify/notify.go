// Package notify words an announcement for Slack, Teams or a CloudEvents receiver, and posts it.
package notify

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"

	"github.com/dropout-operator/dropout-operator/api/v1alpha1"
	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/internal/storage"
)

// The keys of a webhook's Secret.
const (
	AddressKey = "address"
	TokenKey   = "token"
	CAKey      = "ca.crt"
)

const (
	timeout = 15 * time.Second
	// maxReplyHeader is far above any real reply's. The body is never read.
	maxReplyHeader = 64 << 10
)

// ErrRefused means that the receiver is up and would not take this announcement. It may take others.
var ErrRefused = errors.New("the receiver refused the announcement")

// Message is an announcement and the resource that makes it.
type Message struct {
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	v1alpha1.Announcement
	// Link is a web page to point to.
	Link string `json:"link,omitempty"`
}

// Receiver is a webhook. Its address is a secret, so no error repeats more of it than host and port.
type Receiver struct {
	address *url.URL
	token   string
	client  *http.Client
}

// NewReceiver reads a webhook's Secret.
func NewReceiver(secret map[string][]byte, allowLinkLocal bool) (*Receiver, error) {
	value := func(key string) string { return strings.TrimSpace(string(secret[key])) }
	address, err := url.Parse(value(AddressKey))
	if err != nil || address.Hostname() == "" || address.Scheme != "https" && address.Scheme != "http" {
		return nil, fmt.Errorf("the Secret must exist in this namespace and hold, under the key %s, a URL that begins with https:// or http://", AddressKey)
	}
	if !httpguts.ValidHeaderFieldValue(value(TokenKey)) {
		return nil, fmt.Errorf("the Secret's %s must be one line of text", TokenKey)
	}
	transport, err := storage.GuardedTransport(value(CAKey), allowLinkLocal)
	if err != nil {
		return nil, fmt.Errorf("the Secret's %s holds no PEM certificate", CAKey)
	}
	transport.DisableKeepAlives, transport.MaxResponseHeaderBytes = true, maxReplyHeader
	return &Receiver{address, value(TokenKey), &http.Client{
		Transport: transport, Timeout: timeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}, nil
}

// Endpoint is the address's scheme, host and port.
func (r *Receiver) Endpoint() string { return r.address.Scheme + "://" + r.address.Host }

// Post makes one attempt to deliver a message. No error holds anything that the receiver wrote.
func (r *Receiver) Post(ctx context.Context, format v1alpha1.Format, message Message) error {
	mediaType, payload := encode(format, message)
	body, err := json.Marshal(payload)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, r.address.String(), bytes.NewReader(body))
	if err != nil {
		return unreached(err)
	}
	request.Header.Set("Content-Type", mediaType+"; charset=utf-8")
	request.Header.Set("Idempotency-Key", `"`+message.ID+`"`)
	if r.token != "" {
		request.Header.Set("Authorization", "Bearer "+r.token)
	}
	reply, err := r.client.Do(request)
	if err != nil {
		return unreached(err)
	}
	reply.Body.Close()

	switch status := reply.StatusCode; {
	case status/100 == 2:
		return nil
	case status/100 == 3:
		return fmt.Errorf("the receiver redirects (HTTP %d), which is not followed; put the final address in the Secret", status)
	case status/100 == 4 && status != http.StatusRequestTimeout && status != http.StatusTooManyRequests:
		return fmt.Errorf("%w (HTTP %d); check the Secret's %s and %s, and that it takes the format %s", ErrRefused, status, AddressKey, TokenKey, format)
	default:
		return fmt.Errorf("the receiver is busy or failing (HTTP %d)", status)
	}
}

// unreached restates an error of net/http, which would quote the address and a malformed reply.
func unreached(err error) error {
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	network, isNetwork := errors.AsType[*net.OpError](err)
	request, isRequest := errors.AsType[*url.Error](err)
	switch {
	case untrusted:
		return fmt.Errorf("the receiver's certificate is not trusted for its name, or has expired; put its authority in the Secret as %s", CAKey)
	case errors.Is(err, http.ErrSchemeMismatch):
		return errors.New("the receiver does not speak TLS; to do without, begin its address with http://")
	case isNetwork:
		return network
	case isRequest && request.Timeout():
		return fmt.Errorf("the receiver did not answer within %s", timeout)
	case isRequest && badinput.Is(err):
		return request.Err
	}
	return errors.New("the connection broke, or the reply was not HTTP")
}
