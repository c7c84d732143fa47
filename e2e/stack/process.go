package stack

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"
)

// Patience bounds every wait. It is generous, for overloaded machines.
const Patience = 2 * time.Minute

// A Process is a child that does not outlive this program.
type Process struct {
	command *exec.Cmd
	exited  chan struct{}
	err     error
}

// StartProcess starts command in a process group of its own.
func StartProcess(command *exec.Cmd) (*Process, error) {
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.WaitDelay = time.Second
	if err := command.Start(); err != nil {
		return nil, err
	}
	p := &Process{command: command, exited: make(chan struct{})}

	// The watchdog's input ends when this program does, however that happens.
	watchdog := exec.Command("sh", "-c", `read -r _; kill -s KILL -- "-$0"`, strconv.Itoa(p.PID()))
	watchdog.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	_, err := watchdog.StdinPipe()
	if err == nil {
		err = watchdog.Start()
	}
	if err != nil {
		return nil, errors.Join(err, command.Process.Kill(), command.Wait())
	}
	go func() {
		p.err = command.Wait()
		_ = watchdog.Process.Kill()
		_ = watchdog.Wait()
		close(p.exited)
	}()
	return p, nil
}

// PID returns the process id.
func (p *Process) PID() int { return p.command.Process.Pid }

// Exited is closed once the process has ended.
func (p *Process) Exited() <-chan struct{} { return p.exited }

// Signal sends a signal and does not wait.
func (p *Process) Signal(signal syscall.Signal) error { return p.command.Process.Signal(signal) }

// Wait waits for the process to end, and returns an error unless its status was 0.
func (p *Process) Wait(ctx context.Context) error {
	select {
	case <-p.exited:
		return p.err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Stop sends SIGTERM and waits for the process to end.
func (p *Process) Stop(ctx context.Context) error {
	if err := p.Signal(syscall.SIGTERM); err != nil {
		return err
	}
	return p.Wait(ctx)
}

// Kill sends SIGKILL to the process and its children, and waits for it to end.
func (p *Process) Kill() {
	select {
	case <-p.exited:
	default:
		_ = syscall.Kill(-p.PID(), syscall.SIGKILL)
		<-p.exited
	}
}

// WaitReady waits until ready reports true, and fails at once if the process ends.
func (p *Process) WaitReady(ctx context.Context, ready func() bool) error {
	ended := false
	err := Until(ctx, func() bool {
		select {
		case <-p.exited:
			ended = true
			return true
		default:
			return ready()
		}
	})
	if ended {
		return errors.Join(errors.New("the process ended before it was ready"), p.err)
	}
	return err
}

// Until polls condition until it holds, ctx ends or [Patience] runs out.
func Until(ctx context.Context, condition func() bool) error {
	ctx, cancel := context.WithTimeout(ctx, Patience)
	defer cancel()
	for pause := time.Millisecond; !condition(); pause = min(2*pause, 25*time.Millisecond) {
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

var reservations struct {
	sync.Mutex
	held []net.PacketConn
}

// FreeAddress returns a loopback address that stays reserved while this program
// runs, so that a server can be started and restarted on it.
//
// The port is below the range from which kernels pick, and its UDP twin is
// held as a lock against other stacks.
func FreeAddress() (string, error) {
	reservations.Lock()
	defer reservations.Unlock()
	for range 1000 {
		address := "127.0.0.1:" + strconv.Itoa(20000+rand.IntN(10000))
		lock, err := net.ListenPacket("udp", address)
		if err != nil {
			continue
		}
		listener, err := net.Listen("tcp", address)
		if err != nil {
			_ = lock.Close()
			continue
		}
		reservations.held = append(reservations.held, lock)
		_ = listener.Close()
		return address, nil
	}
	return "", errors.New("no free port between 20000 and 30000")
}

// Output gathers what a process writes. Goroutines may share it.
type Output struct {
	mu   sync.Mutex
	text bytes.Buffer
}

// Write implements [io.Writer].
func (o *Output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.Write(p)
}

// String returns all that was written so far.
func (o *Output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.String()
}

// WaitFor waits until text has been written.
func (o *Output) WaitFor(ctx context.Context, text string) error {
	if err := Until(ctx, func() bool { return strings.Contains(o.String(), text) }); err != nil {
		return fmt.Errorf("waiting for %q: %w, after:\n%s", text, err, o.tail())
	}
	return nil
}

func (o *Output) tail() string {
	text := o.String()
	return text[max(0, len(text)-4000):]
}

// jsonLines decodes the whole lines that are JSON objects.
func jsonLines[T any](o *Output) []T {
	var values []T
	for line := range strings.Lines(o.String()) {
		var value T
		if json.Unmarshal([]byte(line), &value) == nil {
			values = append(values, value)
		}
	}
	return values
}

func waitForLine[T any](ctx context.Context, o *Output, match func(T) bool) (T, error) {
	var found T
	err := Until(ctx, func() bool {
		for _, found = range jsonLines[T](o) {
			if match(found) {
				return true
			}
		}
		return false
	})
	if err != nil {
		err = fmt.Errorf("no line matched: %w, after:\n%s", err, o.tail())
	}
	return found, err
}
