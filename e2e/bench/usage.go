package main

import (
	"fmt"
	"os"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"github.com/hushproc/hushproc/e2e/stack"
)

// cpuTime returns the user and system time of a process, or 0 for none.
func cpuTime(process *stack.Process) (time.Duration, error) {
	if process == nil {
		return 0, nil
	}
	// This is the id that clock_getcpuclockid(3) gives. /proc would count in steps of 10 ms.
	clock := int32(^process.PID()<<3 | 2)
	var spent unix.Timespec
	err := unix.ClockGettime(clock, &spent)
	return time.Duration(spent.Nano()), err
}

// residence is a process's resident memory, in bytes.
type residence struct{ now, peak, file float64 }

func residenceOf(process *stack.Process) (residence, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", process.PID()))
	if err != nil {
		return residence{}, err
	}
	var r residence
	for name, bytes := range map[string]*float64{"VmRSS:": &r.now, "VmHWM:": &r.peak, "RssFile:": &r.file} {
		_, kibibytes, _ := strings.Cut(string(status), name)
		if _, err := fmt.Sscan(kibibytes, bytes); err != nil {
			return residence{}, fmt.Errorf("reading %s %w", name, err)
		}
		*bytes *= 1024
	}
	return r, nil
}
