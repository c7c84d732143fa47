package extproc

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net"
	"time"

	extprocv3 "github.com/envoyproxy/go-control-plane/envoy/service/ext_proc/v3"
	"google.golang.org/grpc"
	"google.golang.org/grpc/health"
	healthv1 "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/keepalive"
)

const (
	// maxMessage is far above any chunk, as in the BUFFERED mode one message holds a whole body.
	maxMessage = 256 << 20
	// Fixed windows spare the ping that gRPC would send after each burst to size them.
	// A stream's window is also what it can queue while its processor is busy.
	streamWindow     = 256 << 10
	connectionWindow = 16 << 20
	socketBuffer     = 256 << 10
	// workers keep their grown stacks from one exchange to the next. Further exchanges get new goroutines.
	workers = 64
)

// Options configure a [Server]. The zero value serves plain gRPC and stops at once.
type Options struct {
	// Log is by default [slog.Default].
	Log *slog.Logger
	// CertFile and KeyFile turn on TLS, and ClientCAFile mutual TLS. All are
	// PEM, and are read again for each new connection.
	CertFile, KeyFile, ClientCAFile string
	// Notice is how long a stopping server fails its health check but still
	// takes exchanges, so that Envoy can turn to another replica first.
	Notice time.Duration
	// Grace is how long exchanges may then take to finish, before they are cut.
	Grace time.Duration
}

// A Server serves Envoy's external processing and gRPC's health protocol.
type Server struct {
	options  Options
	listener net.Listener
	grpc     *grpc.Server
	service  service
}

// Listen opens an address, which is host:port or unix:PATH.
func Listen(address string, options Options) (*Server, error) {
	options.Log = cmp.Or(options.Log, slog.Default())
	credentials, err := transportCredentials(options)
	if err != nil {
		return nil, err
	}
	codec, err := newCodec()
	if err != nil {
		return nil, err
	}
	listener, err := listen(address)
	if err != nil {
		return nil, err
	}
	return &Server{options: options, listener: listener, service: service{log: options.Log}, grpc: grpc.NewServer(
		grpc.Creds(credentials),
		grpc.MaxRecvMsgSize(maxMessage),
		grpc.ForceServerCodecV2(codec),
		grpc.StaticStreamWindowSize(streamWindow),
		grpc.StaticConnWindowSize(connectionWindow),
		grpc.ReadBufferSize(socketBuffer),
		grpc.WriteBufferSize(socketBuffer),
		grpc.NumStreamWorkers(workers),
		grpc.WaitForHandlers(true),
		// Pings free the exchanges of an Envoy that vanished.
		grpc.KeepaliveParams(keepalive.ServerParameters{Time: time.Minute}),
		grpc.KeepaliveEnforcementPolicy(keepalive.EnforcementPolicy{MinTime: time.Second, PermitWithoutStream: true}),
	)}, nil
}

// Addr returns the address on which the server listens.
func (s *Server) Addr() net.Addr { return s.listener.Addr() }

// OpenExchanges returns the number of exchanges in progress.
func (s *Server) OpenExchanges() int64 { return s.service.open.Load() }

// Panics returns the number of panics that have failed an exchange.
func (s *Server) Panics() int64 { return s.service.panics.Load() }

// Serve drives processor until ctx ends, and then stops gracefully. When it
// returns, the address and every exchange are closed. Call it once.
func (s *Server) Serve(ctx context.Context, processor Processor) error {
	checks := health.NewServer()
	checks.SetServingStatus(extprocv3.ExternalProcessor_ServiceDesc.ServiceName, healthv1.HealthCheckResponse_SERVING)
	healthv1.RegisterHealthServer(s.grpc, checks)
	s.service.processor = processor
	extprocv3.RegisterExternalProcessorServer(s.grpc, &s.service)

	served := make(chan error, 1)
	go func() { served <- s.grpc.Serve(s.listener) }()
	select {
	case err := <-served:
		s.grpc.Stop()
		return err
	case <-ctx.Done():
	}

	checks.Shutdown()
	time.Sleep(s.options.Notice)
	// Stop closes the connections, which Envoy takes as a failure and not as leave to go on unread.
	cut := time.AfterFunc(s.options.Grace, s.grpc.Stop)
	defer cut.Stop()
	s.grpc.GracefulStop()
	if err := <-served; !errors.Is(err, grpc.ErrServerStopped) {
		return err
	}
	return nil
}
