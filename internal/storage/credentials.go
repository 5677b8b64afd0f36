package storage

import (
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/minio/minio-go/v7/pkg/credentials"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
)

// The names of the keys, in a Secret and in the environment.
const (
	AccessKeyIDName     = "AWS_ACCESS_KEY_ID"
	SecretAccessKeyName = "AWS_SECRET_ACCESS_KEY"
	SessionTokenName    = "AWS_SESSION_TOKEN"
)

// Credentials are the secret half of a connection.
type Credentials struct {
	AccessKeyID, SecretAccessKey string
	// SessionToken comes with temporary keys.
	SessionToken string
	// Token supplies a web identity's token, in place of [WebIdentity.TokenFile].
	Token func() (string, error)
}

// WebIdentity trades a ServiceAccount's token for temporary keys.
type WebIdentity struct {
	STSEndpoint string `json:"stsEndpoint"`
	RoleARN     string `json:"roleARN,omitempty"`
	// TokenFile is read anew for each trade, because the kubelet rotates it.
	TokenFile string `json:"tokenFile,omitempty"`
}

// Keys reads credentials by their names, from [os.Getenv] or a Secret. It drops the newline that
// a Secret made from a file or by echo holds.
func Keys(get func(name string) string) Credentials {
	return Credentials{
		AccessKeyID:     strings.TrimSpace(get(AccessKeyIDName)),
		SecretAccessKey: strings.TrimSpace(get(SecretAccessKeyName)),
		SessionToken:    strings.TrimSpace(get(SessionTokenName)),
	}
}

// provider chooses exactly one mode. The library's default chain would hide errors, ask the
// cloud for the node's identity and end anonymous.
func (c Credentials) provider(identity *WebIdentity, transport http.RoundTripper) (*credentials.Credentials, error) {
	if identity == nil {
		if c.AccessKeyID == "" || c.SecretAccessKey == "" {
			return nil, badinput.Errorf("%w: both %s and %s must be set", ErrDenied, AccessKeyIDName, SecretAccessKeyName)
		}
		return credentials.NewStaticV4(c.AccessKeyID, c.SecretAccessKey, c.SessionToken), nil
	}
	if identity.STSEndpoint == "" {
		return nil, badinput.Errorf("web identity needs an STS endpoint")
	}
	token := c.Token
	if token == nil {
		token = func() (string, error) {
			content, err := os.ReadFile(identity.TokenFile)
			return strings.TrimSpace(string(content)), err
		}
	}
	return credentials.New(&credentials.STSWebIdentity{
		STSEndpoint: identity.STSEndpoint,
		RoleARN:     identity.RoleARN,
		Client: &http.Client{
			Transport: transport,
			Timeout:   time.Minute,
			// A redirect would carry the token to another host.
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
		GetWebIDTokenExpiry: func() (*credentials.WebIdentityToken, error) {
			value, err := token()
			if err != nil {
				return nil, tokenError{err}
			}
			return &credentials.WebIdentityToken{Token: value}, nil
		},
	}), nil
}

// tokenError is a failure on our side of the trade, so its text is safe to show.
type tokenError struct{ error }

func (e tokenError) Error() string { return "no web identity token: " + e.error.Error() }
func (e tokenError) Unwrap() error { return e.error }
