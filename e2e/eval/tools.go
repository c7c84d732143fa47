package main

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/zricethezav/gitleaks/v8/detect"

	"github.com/hushproc/hushproc/detectors"
)

// A span is a finding or a labelled value, in bytes.
type span struct {
	Start, End int
	Label      string
}

func (s span) overlaps(other span) bool { return s.Start < other.End && other.Start < s.End }

// A tool returns its findings in each text.
type tool struct {
	name string
	find func(texts []string) ([][]span, error)
	// spent, if the tool is timed, adds up the CPU time of find, without the time to start.
	spent *time.Duration
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		panic(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// hushproc reads each text as the guard reads a message: what it finds, and then where that is repeated.
func hushproc(name string, options ...detectors.Option) tool {
	spent := new(time.Duration)
	return tool{name: name, spent: spent, find: func(texts []string) ([][]span, error) {
		d, err := detectors.New(detectors.Packs(), nil, options...)
		if err != nil {
			return nil, err
		}
		runtime.GC() // The time to collect what came before is not the scanner's.
		began := cpuTime()
		scanner, all := d.NewScanner(), make([][]span, len(texts))
		var repeats detectors.Repeats
		for i := range texts {
			text := []byte(texts[i])
			for _, found := range scanner.Scan(text, nil) {
				if all[i] = append(all[i], spanOf(found)); detectors.WorthRepeating(found, text) {
					repeats.Add(found.Info, text[found.Start:found.End])
				}
			}
			if repeats.Empty() {
				continue
			}
			for _, found := range repeats.Find(text) {
				if repeat := spanOf(found); !slices.ContainsFunc(all[i], repeat.overlaps) {
					all[i] = append(all[i], repeat)
				}
			}
			repeats.Reset()
		}
		*spent += cpuTime() - began
		return all, nil
	}}
}

func spanOf(found detectors.Span) span {
	if found.Info.Kind == detectors.Secret {
		return span{found.Start, found.End, "secret"}
	}
	return span{found.Start, found.End, string(found.Info.Type)}
}

func gitleaks() tool {
	return tool{name: "gitleaks", find: func(texts []string) ([][]span, error) {
		d, err := detect.NewDetectorDefaultConfig()
		if err != nil {
			return nil, err
		}
		all := make([][]span, len(texts))
		for i, text := range texts {
			for _, found := range d.DetectString(text) {
				if start := strings.Index(text, found.Secret); start >= 0 {
					all[i] = append(all[i], span{start, start + len(found.Secret), "secret"})
				}
			}
		}
		return all, nil
	}}
}

//go:embed presidio_spans.py
var presidioScript string

// presidio keeps only the kinds of finding that hushproc also looks for, so
// that its dates, links and organisations do not count against it.
func presidio(python string) tool {
	spent := new(time.Duration)
	return tool{name: "Presidio", spent: spent, find: func(texts []string) ([][]span, error) {
		var input bytes.Buffer
		for _, text := range texts {
			if err := json.NewEncoder(&input).Encode(text); err != nil {
				return nil, err
			}
		}
		command := exec.Command(python, "-c", presidioScript)
		command.Stdin, command.Stderr = &input, os.Stderr
		output, err := command.Output()
		if err != nil {
			return nil, fmt.Errorf("running Presidio: %w", err)
		}
		all, decoder := make([][]span, len(texts)), json.NewDecoder(bytes.NewReader(output))
		for i := range all {
			var spans []span
			if err := decoder.Decode(&spans); err != nil {
				return nil, fmt.Errorf("reading Presidio's findings: %w", err)
			}
			for _, s := range spans {
				if categoryOf(s.Label) != otherCategory {
					all[i] = append(all[i], s)
				}
			}
		}
		var nanoseconds time.Duration
		if err := decoder.Decode(&nanoseconds); err != nil {
			return nil, fmt.Errorf("reading Presidio's time: %w", err)
		}
		*spent += nanoseconds
		return all, nil
	}}
}
