package extproc

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"strings"
	"sync/atomic"
	"syscall"

	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
)

func listen(address string) (net.Listener, error) {
	path, isSocket := strings.CutPrefix(address, "unix:")
	if !isSocket {
		return net.Listen("tcp", address)
	}
	path = strings.TrimPrefix(path, "//")
	if abandoned(path) {
		if err := os.Remove(path); err != nil {
			return nil, err
		}
	}
	listener, err := net.Listen("unix", path)
	if err != nil {
		return nil, err
	}
	// Whoever connects can have values restored: admit the owner and the group.
	if err := os.Chmod(path, 0o660); err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	return listener, nil
}

// abandoned reports whether path is a socket that a killed server left behind.
func abandoned(path string) bool {
	info, err := os.Lstat(path)
	if err != nil || info.Mode().Type() != fs.ModeSocket {
		return false
	}
	connection, err := net.Dial("unix", path)
	if err == nil {
		_ = connection.Close()
	}
	return errors.Is(err, syscall.ECONNREFUSED)
}

func transportCredentials(options Options) (credentials.TransportCredentials, error) {
	if options.CertFile == "" && options.KeyFile == "" && options.ClientCAFile == "" {
		return insecure.NewCredentials(), nil
	}
	if options.CertFile == "" || options.KeyFile == "" {
		return nil, errors.New("TLS needs both a certificate file and a key file")
	}
	first, err := loadTLS(options)
	if err != nil {
		return nil, err
	}
	var lastGood atomic.Pointer[tls.Config]
	lastGood.Store(first)
	// Envoy keeps its connections, so handshakes are rare enough to read the files each time.
	return credentials.NewTLS(&tls.Config{GetConfigForClient: func(*tls.ClientHelloInfo) (*tls.Config, error) {
		if config, err := loadTLS(options); err != nil {
			options.Log.Warn("the TLS files cannot be loaded, so the last good ones serve", "error", err)
		} else {
			lastGood.Store(config)
		}
		return lastGood.Load().Clone(), nil
	}}), nil
}

func loadTLS(options Options) (*tls.Config, error) {
	certificate, err := tls.LoadX509KeyPair(options.CertFile, options.KeyFile)
	if err != nil {
		return nil, fmt.Errorf("loading %s and %s: %w", options.CertFile, options.KeyFile, err)
	}
	// A resumed session would outlive the withdrawal of its CA.
	config := &tls.Config{Certificates: []tls.Certificate{certificate}, SessionTicketsDisabled: true}
	if options.ClientCAFile == "" {
		return config, nil
	}
	authorities, err := os.ReadFile(options.ClientCAFile)
	if err != nil {
		return nil, fmt.Errorf("loading the client CA: %w", err)
	}
	config.ClientAuth, config.ClientCAs = tls.RequireAndVerifyClientCert, x509.NewCertPool()
	if !config.ClientCAs.AppendCertsFromPEM(authorities) {
		return nil, fmt.Errorf("%s holds no PEM certificate", options.ClientCAFile)
	}
	return config, nil
}
