//go:build e2e

package e2e

import (
	"crypto/tls"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/netip"
	"net/url"
	"os"
	"strings"
	"testing"

	"k8s.io/client-go/util/cert"
)

// It runs alone, before the parallel tests, since it reconfigures the operator that they share.
func TestARunGoesThroughAProxyWithTheInstallsDefaults(t *testing.T) {
	const password = "proxy-password"
	s := newScenario(t, "proxied")
	direct := s.selection.Spec.Storage
	s.hideStorageFromPods()
	port := freePort()
	address := net.JoinHostPort(s3.Hostname(), port)
	start(t, nil, "tinyproxy", "-d", "-c", tempFile(t, fmt.Sprintf("Listen %s\nPort %s\nBind 127.0.0.1\nBasicAuth jobs %s\nConnectPort %s\nTimeout 600\n",
		s3.Hostname(), port, password, must(url.Parse(s.selection.Spec.Storage.Endpoint)).Port())))
	s.awaitListener(address)
	for _, namespace := range []string{operatorNamespace, s.selection.Namespace} {
		must(kubectl("create", "secret", "generic", "dropout-proxy", "--namespace", namespace, "--from-literal=HTTPS_PROXY=http://jobs:"+password+"@"+address))
	}

	// Without a NO_PROXY, the operator must still reach the API server, which the proxy refuses to connect to.
	s.replaceOperator("upgrade", os.Getenv("E2E_CHART"), "--reuse-values", "--values", tempFile(t, `
env: [{name: HTTPS_PROXY, valueFrom: {secretKeyRef: {name: dropout-proxy, key: HTTPS_PROXY}}}]
jobDefaults: {shards: 2, labels: {team: registrar}}
`))
	t.Cleanup(func() { s.replaceOperator("rollback") })
	s.apply()
	s.selection.Spec.Storage = direct // for the command line, which has no proxy
	s.publishesUndisturbedResult()

	jobs := must(kubectl("get", "jobs", "--namespace", s.selection.Namespace, "--selector=team=registrar", "--output=yaml"))
	s.equal([]bool{strings.Contains(jobs, "completions: 2"), strings.Contains(jobs, password)}, []bool{true, false})
}

// replaceOperator runs helm, and waits until the old pod can serve no more resources.
func (s *scenario) replaceOperator(verb string, args ...string) {
	must(helm(verb, args...))
	s.awaitOutput("operator", "get", "pods", "--namespace", operatorNamespace, "--output=jsonpath={..spec.containers[*].name}")
}

// hideStorageFromPods puts the link behind a TLS server that answers only this machine's loopback address.
func (s *scenario) hideStorageFromPods() {
	forward := httputil.NewSingleHostReverseProxy(must(url.Parse(s.link.endpoint)))
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !netip.MustParseAddrPort(r.RemoteAddr).Addr().IsLoopback() {
			s.Errorf("%s %s went round the proxy", r.Method, r.URL.Path)
			panic(http.ErrAbortHandler)
		}
		forward.ServeHTTP(w, r)
	}))
	certificate, key, err := cert.GenerateSelfSignedCertKey(s3.Hostname(), nil, nil)
	check(err)
	server.Listener.Close()
	server.Listener = must(net.Listen("tcp", s3.Hostname()+":0"))
	server.TLS = &tls.Config{Certificates: []tls.Certificate{must(tls.X509KeyPair(certificate, key))}}
	server.StartTLS()
	s.Cleanup(server.Close)
	s.selection.Spec.Storage.Endpoint, s.selection.Spec.Storage.CABundle = server.URL, string(certificate)
}
