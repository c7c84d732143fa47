package transport

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hushproc/hushproc/e2e/stack"
)

// A certificate is signed by itself, so it is its own CA.
type certificate struct{ cert, key string }

func newCertificate(t *testing.T, name string) certificate {
	t.Helper()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	must(t, err)
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: name}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour),
		IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign | x509.KeyUsageDigitalSignature,
	}
	certDER, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	must(t, err)
	keyDER, err := x509.MarshalPKCS8PrivateKey(key)
	must(t, err)
	return certificate{
		cert: string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certDER})),
		key:  string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: keyDER})),
	}
}

// envoyWithTLS starts an Envoy that trusts server, and presents client unless that is empty.
func envoyWithTLS(t *testing.T, guard *stack.Guard, server, client certificate) *site {
	t.Helper()
	return newSite(t, stack.Options{Processors: []string{guard.Address}, Edit: func(config *stack.Config) {
		context := stack.Node{"validation_context": stack.Node{"trusted_ca": stack.Node{"inline_string": server.cert}}}
		if client.cert != "" {
			context.Insert("tls_certificates", 0, stack.Node{
				"certificate_chain": stack.Node{"inline_string": client.cert},
				"private_key":       stack.Node{"inline_string": client.key},
			})
		}
		config.GuardCluster["transport_socket"] = stack.Node{"name": "envoy.transport_sockets.tls", "typed_config": stack.Node{
			"@type":              "type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.UpstreamTlsContext",
			"common_tls_context": context,
		}}
	}})
}

func startGuard(t *testing.T, options stack.GuardOptions) *stack.Guard {
	t.Helper()
	guard, err := stack.StartGuard(t.Context(), options)
	must(t, err)
	t.Cleanup(guard.Close)
	return guard
}

func wantGuarded(t *testing.T, s *site) {
	t.Helper()
	got := post(t, s.mount(answer(http.StatusOK, jsonType, result(email))).url, call("{}"))
	if got.status != http.StatusOK || !strings.Contains(got.body, "TOKEN:email/") || strings.Contains(got.body, email) {
		t.Errorf("want a masked result, got %v", got)
	}
}

func wantShutOut(t *testing.T, s *site) {
	t.Helper()
	r := s.mount(answer(http.StatusOK, jsonType, result(email)))
	if got := post(t, r.url, call("{}")); got.status != http.StatusInternalServerError {
		t.Errorf("want no way to the guard, got %v", got)
	}
	wantNoRequest(t, r)
}

func TestTLS(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	file := func(name, text string) string {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
		return filepath.Join(dir, name)
	}
	server, client := newCertificate(t, "guard"), newCertificate(t, "envoy")
	flags := []string{"--tls-cert", file("cert", server.cert), "--tls-key", file("key", server.key)}

	plain := startGuard(t, stack.GuardOptions{Flags: flags})
	wantGuarded(t, envoyWithTLS(t, plain, server, certificate{}))
	wantShutOut(t, newSite(t, stack.Options{Processors: []string{plain.Address}}))

	mutual := startGuard(t, stack.GuardOptions{Flags: append(flags, "--tls-client-ca", file("ca", client.cert))})
	before := envoyWithTLS(t, mutual, server, client)
	wantGuarded(t, before)
	wantShutOut(t, envoyWithTLS(t, mutual, server, certificate{}))

	// Half of a renewal: the new certificate does not match the old key.
	renewed, newClient := newCertificate(t, "renewed guard"), newCertificate(t, "new envoy")
	file("cert", renewed.cert)
	trusted := x509.NewCertPool()
	trusted.AppendCertsFromPEM([]byte(server.cert))
	connection, err := tls.Dial("tcp", plain.Address, &tls.Config{RootCAs: trusted, NextProtos: []string{"h2"}})
	must(t, err)
	_ = connection.Close()
	must(t, plain.Log.WaitFor(t.Context(), "last good"))

	file("key", renewed.key)
	file("ca", newClient.cert)
	wantGuarded(t, envoyWithTLS(t, mutual, renewed, newClient))
	wantShutOut(t, envoyWithTLS(t, mutual, renewed, client))
	wantGuarded(t, before)
}

func TestUnixSocket(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "s")
	s := newSite(t, stack.Options{Guard: stack.GuardOptions{Listen: "unix:" + path}})
	wantGuarded(t, s)
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o660 {
		t.Errorf("the socket is %v, %v", info, err)
	}
	if second, err := stack.StartGuard(t.Context(), s.Guard.Options); err == nil {
		second.Close()
		t.Error("a second guard took a socket that was in use")
	}

	s.Guard.Kill()
	wantShutOut(t, s)
	must(t, s.Guard.Start(t.Context()))
	wantGuarded(t, s)
}
