package main

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/hushproc/hushproc/internal/cases"
	"github.com/hushproc/hushproc/internal/guard"
	"github.com/hushproc/hushproc/internal/keyring"
)

type testCmd struct {
	policyFlags

	Files []string `arg:"" name:"file" help:"Files of cases. Each names its policy, unless --config does."`
}

func (c *testCmd) Run(ctx context.Context) error {
	var total, failed int
	for _, name := range c.Files {
		file, offline, err := c.load(name)
		if err != nil {
			return err
		}
		var session cases.Session
		for i := range file.Cases {
			total++
			if failure := runCase(ctx, offline, &session, &file.Cases[i]); failure != "" {
				failed++
				fmt.Printf("FAIL  %s:%d: %s\n", name, file.Cases[i].Line, file.Cases[i].Name)
				for line := range strings.Lines(failure) {
					fmt.Print("      ", line)
				}
			} else {
				fmt.Println("ok   ", file.Cases[i].Name)
			}
		}
	}
	fmt.Printf("%s, %d failed\n", countOf(total, "case"), failed)
	if failed > 0 {
		return errReported
	}
	return nil
}

func (c *testCmd) load(name string) (*cases.File, *offlineGuard, error) {
	data, err := readFile(name, maxFileSize)
	if err != nil {
		return nil, nil, err
	}
	file, err := cases.Parse(name, data)
	if err != nil {
		return nil, nil, err
	}
	flags := c.policyFlags
	switch {
	case flags.Config != "":
	case file.Policy == "":
		return nil, nil, fmt.Errorf("%s names no policy; add policy: FILE to it, or give --config", name)
	case filepath.IsAbs(file.Policy):
		flags.Config = file.Policy
	default:
		flags.Config = filepath.Join(filepath.Dir(name), file.Policy)
	}
	p, err := flags.loadPolicy()
	if err != nil {
		return nil, nil, err
	}
	fmt.Printf("# %s against %s\n", name, flags.Config)
	return file, newOfflineGuard(p, keyring.Ephemeral()), nil
}

// runCase returns the lines that explain a failure, or "".
func runCase(ctx context.Context, offline *offlineGuard, session *cases.Session, c *cases.Case) string {
	message, err := session.Message(c)
	if err != nil {
		return err.Error() + "\n"
	}
	explanation, err := offline.explain(ctx, guard.Sample{
		Server: c.Server, Tool: c.Tool, User: c.User, Claims: c.Claims, Direction: c.Direction, Body: message,
	}, c.Said)
	if err != nil {
		return err.Error() + "\n"
	}
	failures := session.Judge(c, explanation.Outcome, explanation.Code, explanation.Body)
	if len(failures) == 0 {
		return ""
	}
	var text strings.Builder
	text.WriteString(strings.Join(failures, "\n"))
	_ = writeFindings(&text, &explanation) // A Builder never fails.
	return text.String()
}
