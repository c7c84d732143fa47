package main

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"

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
}

func hushproc() tool {
	return tool{"hushproc", func(texts []string) ([][]span, error) {
		d, err := detectors.New(detectors.Packs(), nil)
		if err != nil {
			return nil, err
		}
		scanner, all := d.NewScanner(), make([][]span, len(texts))
		for i, text := range texts {
			for _, found := range scanner.Scan([]byte(text), nil) {
				label := string(found.Info.Type)
				if found.Info.Kind == detectors.Secret {
					label = "secret"
				}
				all[i] = append(all[i], span{found.Start, found.End, label})
			}
		}
		return all, nil
	}}
}

func gitleaks() tool {
	return tool{"gitleaks", func(texts []string) ([][]span, error) {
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
	return tool{"Presidio", func(texts []string) ([][]span, error) {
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
		return all, nil
	}}
}
