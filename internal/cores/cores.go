// Package cores shares the work on one large message among the processor's cores.
package cores

import (
	"cmp"
	"runtime"
	"sync"
	"sync/atomic"
)

// Most is how many cores one message gets. More would only wait for its steps that cannot be shared.
const Most = 4

// Count returns how many cores one message gets here.
func Count() int { return min(runtime.GOMAXPROCS(0), Most) }

// A Panic is one that happened on a helper's goroutine. Raised again on the goroutine that was helped,
// it fails one exchange and not the process.
type Panic struct {
	Value any
	// Callers says where, as [runtime.Callers] does.
	Callers []uintptr
}

// Recovered describes what recover has returned. The deferred function that recovered it must still be running.
func Recovered(value any) *Panic {
	if passedOn, ok := value.(*Panic); ok {
		return passedOn
	}
	callers := make([]uintptr, 32)
	return &Panic{value, callers[:runtime.Callers(3, callers)]}
}

// Catch does work, and returns its panic or nil.
func Catch(work func()) (caught *Panic) {
	defer func() {
		if value := recover(); value != nil {
			caught = Recovered(value)
		}
	}()
	work()
	return nil
}

// Share cuts [0, n) into even parts of at most a size, and returns when work has had each. A worker, numbered
// from 0, has one part at a time. Worker 0 is the caller, which does all that no helper has found a core for.
func Share(n, size int, work func(worker, from, to int)) {
	parts := (n + size - 1) / size
	if parts <= 1 {
		work(0, 0, n)
		return
	}
	var (
		taken   atomic.Int64
		helpers sync.WaitGroup
		panics  [Most]*Panic
	)
	run := func(worker int) {
		panics[worker] = Catch(func() {
			for part := int(taken.Add(1)); part <= parts; part = int(taken.Add(1)) {
				work(worker, (part-1)*n/parts, part*n/parts)
			}
		})
	}
	for worker := 1; worker < min(Count(), parts); worker++ {
		helpers.Go(func() { run(worker) })
	}
	run(0)
	helpers.Wait()
	if caught := cmp.Or(panics[:]...); caught != nil {
		panic(caught)
	}
}

// Both does two things, at once if a core is free.
func Both(first, second func()) {
	Share(2, 1, func(_, which, _ int) { [...]func(){first, second}[which]() })
}
