package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/KimMachineGun/automemlimit/memlimit"

	"github.com/hushproc/hushproc/config"
	"github.com/hushproc/hushproc/extproc"
	"github.com/hushproc/hushproc/internal/approval"
	"github.com/hushproc/hushproc/internal/console"
	"github.com/hushproc/hushproc/internal/doctor"
	"github.com/hushproc/hushproc/internal/guard"
	"github.com/hushproc/hushproc/internal/identity"
	"github.com/hushproc/hushproc/internal/keyring"
	"github.com/hushproc/hushproc/internal/learn"
	"github.com/hushproc/hushproc/internal/reveal"
	"github.com/hushproc/hushproc/internal/store"
	"github.com/hushproc/hushproc/internal/telemetry"
	"github.com/hushproc/hushproc/internal/transport"
	"github.com/hushproc/hushproc/internal/vault"
)

type serveCmd struct {
	policyFlags
	redisFlags
	opsFlags

	Listen  string `env:"HUSHPROC_LISTEN" default:"127.0.0.1:9002" placeholder:"ADDR" help:"Where Envoy connects: HOST:PORT or unix:PATH. Default: ${default}."`
	Console string `env:"HUSHPROC_CONSOLE" placeholder:"ADDR" help:"Serve the console here."`
	Lock    string `env:"HUSHPROC_LOCK" placeholder:"FILE" help:"Hide and refuse tools that differ from this lock file."`
	Learn   bool   `env:"HUSHPROC_LEARN" help:"Count where each type is found, for hushproc suggest. Needs Redis."`

	TLSCert     string `name:"tls-cert" env:"HUSHPROC_TLS_CERT" placeholder:"FILE" help:"The gRPC port's certificate chain, in PEM."`
	TLSKey      string `name:"tls-key" env:"HUSHPROC_TLS_KEY" placeholder:"FILE" help:"The certificate's key."`
	TLSClientCA string `name:"tls-client-ca" env:"HUSHPROC_TLS_CLIENT_CA" placeholder:"FILE" help:"Require a client certificate from these authorities."`

	MaxInFlight    config.Size   `env:"HUSHPROC_MAX_IN_FLIGHT" default:"128MiB" help:"The most message bytes held at once; more are refused as overloaded."`
	StopNotice     time.Duration `env:"HUSHPROC_STOP_NOTICE" default:"2s" help:"How long a stopping guard reports not ready, but still takes calls."`
	StopGrace      time.Duration `env:"HUSHPROC_STOP_GRACE" default:"20s" help:"How long open calls may then take, before they are cut."`
	StatsRetention time.Duration `env:"HUSHPROC_STATS_RETENTION" default:"720h" help:"How long the hourly counters are kept."`
	LogLevel       slog.Level    `env:"HUSHPROC_LOG_LEVEL" default:"info" help:"debug, info, warn or error."`
	LogFormat      string        `env:"HUSHPROC_LOG_FORMAT" default:"text" enum:"text,json" help:"text or json. Audit events are always JSON."`
	Pprof          bool          `env:"HUSHPROC_PPROF" help:"Serve Go's profiles at /debug/pprof/ on the ops port."`
}

// Validate is called by the flag parser.
func (c *serveCmd) Validate() error {
	for flag, address := range map[string]string{"--listen": c.Listen, "--ops": c.Ops, "--console": c.Console} {
		_, _, err := net.SplitHostPort(address)
		if exempt := flag == "--console" && address == "" ||
			flag == "--listen" && strings.HasPrefix(address, "unix:"); err != nil && !exempt {
			return fmt.Errorf("%s takes HOST:PORT, such as 127.0.0.1:9000, and not %q", flag, address)
		}
	}
	switch {
	case c.MaxInFlight < 1<<10:
		return errors.New("--max-in-flight must be at least 1KiB; a number with no unit counts bytes")
	case c.StatsRetention < time.Hour:
		return errors.New("--stats-retention must be at least 1h")
	case c.StopNotice < 0 || c.StopGrace < 0:
		return errors.New("--stop-notice and --stop-grace cannot be negative")
	}
	return nil
}

func (c *serveCmd) logger(out io.Writer) *slog.Logger {
	options := &slog.HandlerOptions{Level: c.LogLevel}
	if c.LogFormat == "json" {
		return slog.New(slog.NewJSONHandler(out, options))
	}
	return slog.New(slog.NewTextHandler(out, options))
}

// Run builds the parts from the store up, and its deferred calls close them
// from the listeners down, so that every event of the last call is written.
func (c *serveCmd) Run(ctx context.Context) error {
	// A log reader that dies must not take the route down with it.
	signal.Ignore(syscall.SIGPIPE)
	hangups := make(chan os.Signal, 1)
	signal.Notify(hangups, syscall.SIGHUP)

	metrics := telemetry.NewMetrics(buildVersion())
	stderr, flush := metrics.Unblocked(os.Stderr)
	defer flush()
	log := c.logger(stderr)
	slog.SetDefault(log) // Libraries that use package log must not wait either.
	limitMemory(log)
	redisURL, err := c.redisURL()
	if err != nil {
		return err
	}
	if redisURL == "" && c.Learn {
		return errors.New("--learn needs --redis, where hushproc suggest can read the counts")
	}
	s := service{live: &live{flags: c, log: log, metrics: metrics}}
	if err := s.load(redisURL != ""); err != nil {
		return err
	}
	s.store, err = store.Open(redisURL, store.Options{Log: log, Observe: metrics.ObserveStore,
		CurrentURL: c.currentRedisURL()})
	if err != nil {
		return err
	}
	defer s.store.Close()
	if redisURL == "" {
		log.Warn("no --redis: using an in-process store, which serves one replica and ends with it")
	}
	s.recorder, err = telemetry.NewRecorder(ctx, telemetry.Options{
		Output: os.Stdout, Console: stderr, Tables: s.store, Retention: c.StatsRetention,
		Metrics: metrics, Log: log, Version: buildVersion(),
	})
	if err != nil {
		return err
	}
	defer s.recorder.Close()
	if s.webhooks, err = approval.NewWebhooks(s.webhookSecret, log); err != nil {
		return fmt.Errorf("%s: %w", webhookSecretVariable, err)
	}
	defer s.webhooks.Close()

	background, stopBackground := context.WithCancel(ctx)
	defer s.tasks.Wait()
	defer stopBackground()
	options := s.assemble(background)
	s.tasks.Go(func() { (&reloader{s.sources, log, metrics.Reloaded}).run(background, hangups) })
	// The store logs what is wrong, so a bad URL shows now and not at the first link.
	s.tasks.Go(func() { _ = s.store.Ping(background) })
	return s.serve(ctx, options)
}

// limitMemory makes the collector work harder before a container's limit is
// reached. GOMEMLIMIT overrides it.
func limitMemory(log *slog.Logger) {
	limit, err := memlimit.Set(memlimit.WithRatio(0.9), memlimit.WithProvider(memlimit.FromCgroup))
	log.Debug("memory limit", "bytes", limit, "error", err)
}

// A service is the parts of a running guard.
type service struct {
	*live

	store    store.Store
	recorder *telemetry.Recorder
	webhooks *approval.Webhooks
	tasks    sync.WaitGroup
}

// parts are what the guard and the console are both made of.
type parts struct {
	vault     *vault.Vault
	approvals *approval.Service
	signer    *identity.Signer
	processor *transport.Processor
}

// assemble also starts the tasks that the parts need, which end with ctx.
func (s *service) assemble(ctx context.Context) parts {
	p := parts{vault: vault.New(s.store, &s.keys), signer: identity.NewSigner(&s.keys)}
	p.approvals = approval.New(approval.Options{
		Store: s.store, Keys: &s.keys, Policy: s.policy.Load, Audit: s.recorder, Webhooks: s.webhooks,
	})
	options := guard.Options{Vault: p.vault, Approvals: p.approvals, Lock: s.watch, Audit: s.recorder, Log: s.log}
	if s.watch != nil {
		s.tasks.Go(func() { s.watch.Share(ctx, s.store) })
	}
	if s.flags.Learn {
		learner := learn.NewRecorder(s.store, &s.keys, s.policy.Load)
		s.tasks.Go(func() { learner.Run(ctx) })
		options.Observe = learner.Observe
	}
	responder := &doctor.Responder{Version: buildVersion(), Keys: &s.keys, Store: s.store, Log: s.log}
	p.processor = transport.New(transport.Options{
		Guard: guard.New(options), Policy: s.policy.Load, Keys: &s.keys, Vault: p.vault, Signer: p.signer,
		Log: s.log, Probe: responder.Answer, MaxInFlight: int64(s.flags.MaxInFlight),
	})
	return p
}

// serve listens until a signal comes or a listener fails.
func (s *service) serve(ctx context.Context, p parts) error {
	ctx, stopSignals := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stopSignals()
	serving, fail := context.WithCancelCause(ctx)
	defer fail(nil)

	flags, processor := s.flags, p.processor
	server, err := extproc.Listen(flags.Listen, extproc.Options{
		Log: s.log, CertFile: flags.TLSCert, KeyFile: flags.TLSKey, ClientCAFile: flags.TLSClientCA,
		Notice: flags.StopNotice, Grace: flags.StopGrace,
	})
	if err != nil {
		return fmt.Errorf("--listen: %w", err)
	}
	s.metrics.WatchLoad(telemetry.Load{
		OpenExchanges: server.OpenExchanges, Panics: server.Panics, BytesInFlight: processor.BytesInFlight,
		MaxInFlight: int64(flags.MaxInFlight),
	})
	addresses := []any{"version", buildVersion(), "listen", server.Addr().String()}
	if flags.Console != "" {
		pages, err := s.listenConsole(p, fail)
		if err != nil {
			return err
		}
		defer pages.stop()
		addresses = append(addresses, "console", pages.address)
	}
	// The ops port comes last, so that ready means that every port is open.
	ops, err := listenHTTP("--ops", flags.Ops, opsHandler(serving, s.metrics.Handler(), p.signer, flags.Pprof), s.log,
		fail)
	if err != nil {
		return err
	}
	defer ops.stop()

	// Compiling the detectors leaves more garbage than an idle guard would ever collect.
	debug.FreeOSMemory()
	if os.Getenv("GOGC") == "" {
		paceCollector(processor.BytesInFlight)
	}
	s.log.Info("serving", append(addresses, "ops", ops.address)...)
	defer context.AfterFunc(serving, func() {
		stopSignals() // A second signal ends the process at once.
		s.log.Info("stopping", "notice", flags.StopNotice, "grace", flags.StopGrace)
	})()
	if err := server.Serve(serving, processor); err != nil {
		return err
	}
	if cause := context.Cause(serving); !errors.Is(cause, context.Cause(ctx)) {
		return cause
	}
	return nil
}

func (s *service) listenConsole(p parts, fail func(error)) (*httpListener, error) {
	clientSecret, err := keyring.Setting(os.Getenv, clientSecretVariable)
	if err != nil {
		return nil, err
	}
	return listenHTTP("--console", s.flags.Console, console.New(console.Options{
		Policy: s.policy.Load, Keys: &s.keys, Approvals: p.approvals, Vault: p.vault,
		Revealer: reveal.New(p.vault, s.recorder), Counters: s.store, ClientSecret: clientSecret, Log: s.log,
	}), s.log, fail)
}
