package controllers

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/http/httpproxy"

	"github.com/dropout-operator/dropout-operator/api/v1alpha1"
	"github.com/dropout-operator/dropout-operator/internal/storage"
)

// Options are fixed at install. No resource can change them.
type Options struct {
	// Image is the Jobs' image, which should be the operator's own.
	Image string
	// JobDefaults stand in for what a resource's spec.job leaves out.
	JobDefaults v1alpha1.Job
	// JobProxy is the Jobs' HTTP proxy, which should be the operator's own.
	JobProxy httpproxy.Config
	// Namespaces are those to serve. None means all.
	Namespaces []string
	// MaxRuns is how many resources may have a Job at work at once.
	MaxRuns int
	// PollInterval is the time between looks at the bucket while something is waited for.
	PollInterval time.Duration

	// AllowedEndpoints, if there are any, are the only ones that a resource may name. A host that
	// begins with "*." stands for its subdomains.
	AllowedEndpoints []string
	// AllowLinkLocal admits endpoints at link-local addresses.
	AllowLinkLocal bool
	// STSEndpoint turns web identity on, with tokens for STSAudience.
	STSEndpoint, STSAudience string

	// LeaderElection lets only the replica that holds the Lease of this name work.
	LeaderElection bool
	LeaseName      string
	// MetricsAddress and ProbeAddress are where to listen, or "0" not to.
	MetricsAddress, ProbeAddress string
}

// Validate reports the first fault.
func (o Options) Validate() error {
	switch {
	case o.Image == "":
		return errors.New("the Jobs' image is not set")
	case o.MaxRuns < 1:
		return errors.New("--max-runs must be 1 or more")
	case o.PollInterval < time.Second:
		return errors.New("--poll-interval must be 1s or more")
	case o.STSEndpoint != "" && o.STSAudience == "":
		// A token without an audience is one for the API server.
		return errors.New("web identity needs an audience")
	}
	for i, allowed := range o.AllowedEndpoints {
		if _, err := storage.ParseEndpoint(allowed); err != nil {
			return fmt.Errorf("allowed endpoint %d: %w", i+1, err)
		}
	}
	return nil
}

func (o Options) allows(endpoint string) bool {
	scheme, host := origin(endpoint)
	return len(o.AllowedEndpoints) == 0 || slices.ContainsFunc(o.AllowedEndpoints, func(allowed string) bool {
		allowedScheme, allowedHost := origin(allowed)
		subdomain := strings.HasPrefix(allowedHost, "*.") && strings.HasSuffix(host, allowedHost[1:])
		return scheme == allowedScheme && (host == allowedHost || subdomain)
	})
}

// origin returns an endpoint's scheme and its host without the default port, or nothing.
func origin(endpoint string) (scheme, host string) {
	parsed, err := storage.ParseEndpoint(endpoint)
	if err != nil {
		return "", ""
	}
	defaultPort := map[string]string{"http": ":80", "https": ":443"}[parsed.Scheme]
	return parsed.Scheme, strings.TrimSuffix(parsed.Host, defaultPort)
}
