package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"text/tabwriter"

	"github.com/hushproc/hushproc/internal/audit"
	"github.com/hushproc/hushproc/internal/keyring"
	"github.com/hushproc/hushproc/internal/offline"
	"github.com/hushproc/hushproc/internal/policy"
	"github.com/hushproc/hushproc/internal/refusal"
)

type scanCmd struct {
	policyFlags

	File      string            `arg:"" optional:"" default:"-" help:"A tool's JSON, JSON-RPC messages, an SSE stream or text. Default: standard input."`
	Server    string            `placeholder:"NAME" help:"The server whose rules apply."`
	Tool      string            `placeholder:"NAME" help:"The tool whose rules apply, unless the message names one."`
	Direction *audit.Direction  `enum:"input,output" placeholder:"input|output" help:"Default: input for a request, and output for all else."`
	User      string            `default:"tester" help:"Who is calling."`
	Claim     map[string]string `placeholder:"NAME=VALUE" help:"A verified claim of the user. A JSON array is a list. May be repeated."`
	Role      string            `placeholder:"NAME" help:"The role whose rules apply. Default: by the claims."`
	Said      string            `placeholder:"TEXT" help:"What the user has typed, for from_user and flow."`
	JSON      bool              `help:"Print the outcome, the findings and the output as one object a message."`
	Fail      bool              `help:"Exit with 1 unless the input passes unchanged."`
}

func (c *scanCmd) Run(ctx context.Context) error {
	p, err := c.loadPolicy()
	if err != nil {
		return err
	}
	server, err := serverNamed(p, c.Server)
	if err != nil {
		return err
	}
	ring, err := keyring.Load(os.Getenv)
	if errors.Is(err, keyring.ErrNoKeys) {
		ring = keyring.Ephemeral()
	} else if err != nil {
		return err
	}
	text, err := readText(c.File, p.MaxMessageSize)
	if err != nil {
		return err
	}
	warn(toolNote(server, c.Tool))
	warn(brokenJSONNote(text))

	sample := offline.Sample{Server: server.Name, User: c.User, Claims: c.Claim, Role: c.Role, Said: c.Said}
	if c.Direction != nil {
		sample.Direction = *c.Direction
	}
	guard, allPassed := offline.New(p, ring), true
	for _, message := range splitMessages(text) {
		sample.Body, sample.Tool = message.body, cmp.Or(message.tool, c.Tool)
		explanation, err := guard.Explain(ctx, sample)
		if err != nil {
			return err
		}
		if err := c.print(&explanation); err != nil {
			return err
		}
		allPassed = allPassed && explanation.Outcome == audit.Passed
	}
	if c.Fail && !allPassed {
		return errReported
	}
	return nil
}

func (c *scanCmd) print(e *offline.Explanation) error {
	if c.JSON {
		return printExplanationJSON(e)
	}
	return printExplanation(e)
}

func printExplanation(e *offline.Explanation) error {
	if _, err := os.Stdout.Write(e.Body); err != nil {
		return err
	}
	if len(e.Body) > 0 && !bytes.HasSuffix(e.Body, []byte("\n")) {
		fmt.Println()
	}
	return writeFindings(os.Stderr, e)
}

func writeFindings(out io.Writer, e *offline.Explanation) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprint(table, e.Outcome)
	if e.Refusal != nil {
		fmt.Fprint(table, " as ", e.Code())
	}
	if line := refusalLine(e); line > 0 {
		fmt.Fprint(table, " by line ", line)
	}
	if e.Role != "" {
		fmt.Fprint(table, " for role ", e.Role)
	}
	fmt.Fprintf(table, ": %s\n", countOf(len(e.Findings)+e.Unlisted, "finding"))
	if e.Unlisted > 0 {
		fmt.Fprintf(table, "%d of them are past the limit on findings, and are not listed.\n", e.Unlisted)
	}
	if cause := causeOf(e); cause != "" {
		fmt.Fprintf(table, "cause %s: %s\n", cause, cause.Mend())
	}
	if e.Shadow {
		fmt.Fprintln(table, shadowNote(e))
	}
	if len(e.Findings) > 0 {
		fmt.Fprintln(table, "TYPE\tACTION\tPATH\tRULE")
	}
	for _, finding := range e.Findings {
		place := finding.Path
		if finding.TextLine > 0 {
			place += fmt.Sprint(", line ", finding.TextLine)
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s (%s)\n",
			cmp.Or(finding.Type, "-"), finding.Action, place, finding.Reason, policy.Origin(finding.Line))
	}
	return table.Flush()
}

func causeOf(e *offline.Explanation) refusal.Cause {
	if e.Refusal == nil {
		return ""
	}
	return e.Refusal.Cause
}

func refusalLine(e *offline.Explanation) int {
	if e.Refusal == nil {
		return 0
	}
	return e.Refusal.Line
}

func shadowNote(e *offline.Explanation) string {
	return fmt.Sprintf("in shadow mode by line %d: a running guard only audits this, and lets it through as it is",
		e.ShadowLine)
}

func countOf(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprint(count, " ", noun)
}

func printExplanationJSON(e *offline.Explanation) error {
	type finding struct {
		Type   string `json:"type,omitempty"`
		Action string `json:"action"`
		Path   string `json:"path"`
		Rule   string `json:"rule"`
		Line   int    `json:"line,omitempty"`
		// TextLine is in the input, and Line in the policy.
		TextLine int `json:"text_line,omitempty"`
	}
	findings := make([]finding, len(e.Findings))
	for i, f := range e.Findings {
		findings[i] = finding{string(f.Type), string(f.Action), f.Path, f.Reason, f.Line, f.TextLine}
	}
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(struct {
		Direction audit.Direction `json:"direction"`
		Outcome   audit.Outcome   `json:"outcome"`
		Code      string          `json:"code,omitempty"`
		Cause     refusal.Cause   `json:"cause,omitempty"`
		Line      int             `json:"line,omitempty"`
		Shadow    bool            `json:"shadow,omitempty"`
		Findings  []finding       `json:"findings"`
		Output    string          `json:"output"`
	}{e.Direction, e.Outcome, e.Code(), causeOf(e), refusalLine(e), e.Shadow, findings, string(e.Body)})
}
