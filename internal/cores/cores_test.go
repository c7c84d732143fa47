package cores

import (
	"runtime"
	"slices"
	"strings"
	"testing"
)

func TestEachPositionIsWorkedOnOnce(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2 * Most))
	for n := range 100 {
		visits, done := make([]int, n), [Most]int{}
		Share(n, 7, func(worker, from, to int) {
			if done[worker]++; to-from > 7 {
				t.Errorf("a part has %d", to-from)
			}
			for i := from; i < to; i++ {
				visits[i]++
			}
		})
		if slices.ContainsFunc(visits, func(count int) bool { return count != 1 }) {
			t.Errorf("visits = %v", visits)
		}
	}
}

func TestAHelpersPanicReachesTheCaller(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	defer func() {
		got := Recovered(recover())
		isOrigin := func(caller uintptr) bool { return strings.HasSuffix(runtime.FuncForPC(caller-1).Name(), ".breakDown") }
		if got.Value != "broken" || !slices.ContainsFunc(got.Callers, isOrigin) {
			t.Errorf("the caller got %v", got)
		}
	}()
	began := make(chan struct{})
	Share(2, 1, func(worker, _, _ int) {
		if worker == 0 {
			<-began
			return
		}
		close(began)
		breakDown()
	})
}

//go:noinline
func breakDown() { panic("broken") }
