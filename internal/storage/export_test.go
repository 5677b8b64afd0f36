package storage

import (
	"context"
	"net"
)

// ConnectTo makes every connection go to a local address, whichever host a request names.
func (s *S3) ConnectTo(address string) {
	s.transport.Proxy = nil
	s.transport.DialContext = func(ctx context.Context, network, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, network, address)
	}
}
