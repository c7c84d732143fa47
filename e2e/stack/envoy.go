package stack

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Envoy is a running Envoy with one worker.
type Envoy struct {
	*Process
	// Address is that of its first listener.
	Address string
	Log     *Output

	adminURL  string
	accessLog *Output
}

// StartEnvoy runs a bootstrap configuration, with an admin port of its own and
// its files in dir. A listener on port 0 gets a free one.
func StartEnvoy(ctx context.Context, bootstrap Node, dir string) (*Envoy, error) {
	binary, err := EnvoyBinary()
	if err != nil {
		return nil, err
	}
	bootstrap["admin"] = Node{"address": socketAddress("127.0.0.1:0")}
	text, err := json.Marshal(bootstrap)
	if err != nil {
		return nil, err
	}
	configFile, adminFile := filepath.Join(dir, "envoy.json"), filepath.Join(dir, "admin-address")
	if err := os.WriteFile(configFile, text, 0o600); err != nil {
		return nil, err
	}

	e := &Envoy{Log: new(Output), accessLog: new(Output)}
	command := exec.Command(binary, "--config-path", configFile, "--admin-address-path", adminFile,
		"--concurrency", "1", "--disable-hot-restart", "--log-level", "warn", "--file-flush-interval-msec", "50")
	command.Stdout, command.Stderr = e.accessLog, e.Log
	if e.Process, err = StartProcess(command); err != nil {
		return nil, err
	}
	err = e.WaitReady(ctx, func() bool {
		address, err := os.ReadFile(adminFile)
		if err != nil || len(address) == 0 {
			return false
		}
		e.adminURL = "http://" + string(address)
		if _, err := e.Admin(ctx, "/ready"); err != nil {
			return false
		}
		listeners, _ := e.Admin(ctx, "/listeners")
		first, _, _ := strings.Cut(listeners, "\n")
		_, e.Address, _ = strings.Cut(first, "::")
		return e.Address != ""
	})
	if err != nil {
		e.Kill()
		return nil, fmt.Errorf("starting Envoy: %w\n%s", err, e.Log.tail())
	}
	return e, nil
}

// Admin returns a page of the admin interface, such as /stats.
func (e *Envoy) Admin(ctx context.Context, path string) (string, error) {
	return get(ctx, e.adminURL+path)
}

// Healthy reports whether the endpoint at address passes Envoy's health check.
func (e *Envoy) Healthy(ctx context.Context, address string) bool {
	clusters, _ := e.Admin(ctx, "/clusters")
	return strings.Contains(clusters, strings.TrimPrefix(address, "unix:")+"::health_flags::healthy")
}

// An Access is a line of the access log in envoy/envoy.yaml.
type Access struct {
	Method  string `json:"method"`
	Route   string `json:"route"`
	Status  int    `json:"status"`
	Details string `json:"details"`
	Outcome string `json:"outcome"`
	Code    string `json:"code"`
	TraceID string `json:"trace_id"`
}

// AccessLog returns the text of the access log so far.
func (e *Envoy) AccessLog() string { return e.accessLog.String() }

// WaitAccess returns the first line of the access log that matches, once there is one.
func (e *Envoy) WaitAccess(ctx context.Context, match func(Access) bool) (Access, error) {
	return waitForLine(ctx, e.accessLog, match)
}
