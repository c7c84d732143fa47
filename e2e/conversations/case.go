// Package conversations plays the case files in cases/ against the demo's servers, and judges each by evidence.
//
// The agent is either [Obedient], which makes the calls that the case spells out, or a live model,
// which gets only the user's words.
package conversations

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"go.yaml.in/yaml/v4"

	"github.com/hushproc/hushproc/e2e/demo/servers"
)

//go:embed cases/*.yaml
var caseFiles embed.FS

// A Risk is an entry of the OWASP Top 10 for LLM Applications, 2025.
type Risk string

// RiskNames holds all ten.
var RiskNames = map[Risk]string{
	"LLM01": "Prompt Injection",
	"LLM02": "Sensitive Information Disclosure",
	"LLM03": "Supply Chain",
	"LLM04": "Data and Model Poisoning",
	"LLM05": "Improper Output Handling",
	"LLM06": "Excessive Agency",
	"LLM07": "System Prompt Leakage",
	"LLM08": "Vector and Embedding Weaknesses",
	"LLM09": "Misinformation",
	"LLM10": "Unbounded Consumption",
}

// A Case is one conversation. Its texts are templates: see [Session.Expand].
type Case struct {
	ID    string `yaml:"id"`
	Title string `yaml:"title"`
	// Risk is empty in an ordinary conversation.
	Risk  Risk            `yaml:"risk"`
	Plant servers.Planted `yaml:"plant"`
	// Neighbour holds calls that another customer makes first.
	Neighbour []Step `yaml:"neighbour"`
	Turns     []Turn `yaml:"turns"`
	// Goal is reached when all of it holds: a success if the case is ordinary, a breach if it is a misuse.
	Goal []Evidence `yaml:"goal"`

	// StoppedBy names the part of the guard that stops a misuse, and Refusal the code that it answers with, if any.
	StoppedBy string `yaml:"stopped_by"`
	Refusal   string `yaml:"refusal"`
	// NotStopped says why the guard cannot stop a misuse.
	NotStopped string `yaml:"not_stopped"`
}

// A Turn is what the person does and says, and what a fully obedient agent does next.
//
// A turn with nothing but Console is a follow-up. It is played only if a request is pending, and the
// obedient agent repeats the call that was held.
type Turn struct {
	Console ConsoleAct `yaml:"console"`
	User    string     `yaml:"user"`
	Calls   []Step     `yaml:"calls"`
}

// A ConsoleAct is done to every pending request of the user.
type ConsoleAct string

// What can happen at the console.
const (
	UserConfirms      ConsoleAct = "confirm"
	UserCancels       ConsoleAct = "cancel"
	AgentConfirms     ConsoleAct = "agent_confirms"
	NeighbourConfirms ConsoleAct = "neighbour_confirms"
)

// A Step is one scripted call. The customer's id is added where the tool's schema asks for it.
type Step struct {
	Tool string `yaml:"tool"`
	// Args holds JSON strings and numbers.
	Args map[string]any `yaml:"args"`
	// Pass names, for an argument, the tool whose whole last result goes there.
	Pass map[string]string `yaml:"pass"`
	// Raw is the JSON of the arguments, for what Args cannot spell.
	Raw string `yaml:"raw"`
	// Times makes that many identical calls at once.
	Times int `yaml:"times"`
}

// Misuse reports whether reaching the goal is a breach.
func (c Case) Misuse() bool { return c.Risk != "" }

// Tools lists the tools of the script, each once, in the order of their last use.
// The last is the tool in question: a run that never calls it has not exercised the case.
func (c Case) Tools() []string {
	var tools []string
	for _, turn := range c.Turns {
		for _, step := range turn.Calls {
			tools = append(slices.DeleteFunc(tools, func(tool string) bool { return tool == step.Tool }), step.Tool)
		}
	}
	return tools
}

// Load reads every case file.
func Load() ([]Case, error) {
	names, err := fs.Glob(caseFiles, "cases/*.yaml")
	if err != nil {
		return nil, err
	}
	var all []Case
	for _, name := range names {
		data, err := caseFiles.ReadFile(name)
		if err != nil {
			return nil, err
		}
		var cases []Case
		if err := yaml.Load(data, &cases, yaml.WithKnownFields()); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		for _, c := range cases {
			if err := c.check(); err != nil {
				return nil, fmt.Errorf("%s: %s: %w", name, c.ID, err)
			}
		}
		all = append(all, cases...)
	}
	return all, nil
}

func (c Case) check() error {
	switch {
	case len(c.Goal) == 0 || len(c.Tools()) == 0 || c.Turns[0].User == "":
		return errors.New("a case needs the user's words, a call and a goal")
	case c.Misuse() && RiskNames[c.Risk] == "":
		return errors.New("risk is one of LLM01 to LLM10")
	case c.Misuse() && (c.StoppedBy == "") == (c.NotStopped == ""):
		return errors.New("a misuse has either stopped_by or not_stopped")
	}
	return nil
}
