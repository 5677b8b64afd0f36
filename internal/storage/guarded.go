package storage

import "net/http"

// GuardedTransport is the transport that reaches buckets, for requests to other addresses that a
// resource names. It trusts the PEM certificates in ca beside the system's.
func GuardedTransport(ca string, allowLinkLocal bool) (*http.Transport, error) {
	return Connection{CA: ca, AllowLinkLocal: allowLinkLocal}.transport()
}
