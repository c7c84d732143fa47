package audit

import (
	"bytes"
	"context"
	"io"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// maxQueued bounds the bytes that wait behind the write in progress.
	maxQueued = 4 << 20
	// gathering lets a busy guard share one system call among many events.
	gathering = 20 * time.Millisecond
	// Encoding events together is several times faster. This many at most hold up a caller meanwhile.
	maxUnencoded = 32
	// maxWrite is the most that a pipe takes whole, so that no kill and no other
	// writer cuts a line, unless the line itself is longer.
	maxWrite = 4096
	// A buffer that a burst made larger than this is not kept.
	maxIdleBuffer = 256 << 10
)

// A Log writes events as JSON lines, or any other lines, in the background. While its output is
// blocked it queues 4 MiB of them, and then drops and counts the rest.
type Log struct {
	out  io.Writer
	wake chan struct{}
	stop chan struct{}
	done chan struct{}

	mu    sync.Mutex
	queue []byte
	// events follow the lines in queue.
	events []Event
	closed bool

	// Every event recorded is written, lost or unwritten.
	written, lost, unwritten atomic.Int64
}

// NewLog returns a log that writes to out until it is closed.
func NewLog(out io.Writer) *Log {
	l := &Log{out: out, wake: make(chan struct{}, 1), stop: make(chan struct{}), done: make(chan struct{})}
	go l.run()
	return l
}

// Record implements [Recorder].
func (l *Log) Record(event *Event) {
	kept := logged(event)
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.admit() {
		return
	}
	if l.events = append(l.events, kept); len(l.events) == maxUnencoded {
		l.encode()
	}
}

// Write queues one whole line. It never waits and never fails.
func (l *Log) Write(line []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.admit() {
		l.encode()
		l.enqueue(line)
	}
	return len(line), nil
}

// admit counts one more line as waiting, or as lost.
func (l *Log) admit() bool {
	if l.closed || len(l.queue) >= maxQueued {
		l.lost.Add(1)
		return false
	}
	if len(l.queue)+len(l.events) == 0 {
		select {
		case l.wake <- struct{}{}:
		default:
		}
	}
	l.unwritten.Add(1)
	return true
}

func (l *Log) encode() {
	for i := range l.events {
		if line, err := lineOf(&l.events[i]); err != nil {
			l.lost.Add(1)
			l.unwritten.Add(-1)
		} else {
			l.enqueue(line)
		}
	}
	clear(l.events)
	l.events = l.events[:0]
}

func (l *Log) enqueue(line []byte) {
	if cap(l.queue)-len(l.queue) < maxWrite {
		l.queue = slices.Grow(l.queue, len(l.queue)+maxWrite) // Doubling copies a burst less often than append.
	}
	l.queue = append(l.queue, line...)
}

// Written returns how many events the output has taken.
func (l *Log) Written() int64 { return l.written.Load() }

// Lost returns how many events found the queue full, or failed to be written.
func (l *Log) Lost() int64 { return l.lost.Load() }

// Close writes what is queued, or as much as it can until ctx ends. It returns
// how many events were never written in the log's whole life.
func (l *Log) Close(ctx context.Context) (lost int64) {
	l.mu.Lock()
	l.closed = true
	l.mu.Unlock()
	close(l.stop)
	select {
	case <-l.done:
	case <-ctx.Done():
	}
	return l.unwritten.Load() + l.lost.Load()
}

func (l *Log) run() {
	defer close(l.done)
	var lines []byte
	for closed := false; !closed; {
		select {
		case <-l.wake:
			time.Sleep(gathering)
		case <-l.stop:
		}
		l.mu.Lock()
		l.encode()
		lines, l.queue, closed = l.queue, lines[:0], l.closed
		l.mu.Unlock()
		l.write(lines)
		if cap(lines) > maxIdleBuffer {
			lines = nil
		}
	}
}

func (l *Log) write(lines []byte) {
	newline := []byte{'\n'}
	for len(lines) > 0 {
		end := bytes.LastIndexByte(lines[:min(len(lines), maxWrite)], '\n') + 1
		if end == 0 {
			end = bytes.IndexByte(lines, '\n') + 1
		}
		n, _ := l.out.Write(lines[:end]) // What an error kept back is counted as lost.
		written, lost := int64(bytes.Count(lines[:n], newline)), int64(bytes.Count(lines[n:end], newline))
		l.written.Add(written)
		l.lost.Add(lost)
		l.unwritten.Add(-written - lost)
		lines = lines[end:]
	}
}
