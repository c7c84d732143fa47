package deploy

import (
	"encoding/json"
	"strings"
	"testing"
)

// An Instruction is a line of the Dockerfile.
type Instruction struct{ Name, Text string }

// A Stage is a stage of the Dockerfile, with the instructions of the stages that it builds on.
type Stage []Instruction

// ReadStage reads one stage of the checkout's Dockerfile.
func ReadStage(t testing.TB, name string) Stage {
	t.Helper()
	stages, current := map[string]Stage{}, ""
	for line := range strings.Lines(Read(t, "Dockerfile")) {
		switch words := strings.Fields(line); {
		case len(words) == 0 || words[0] == "#":
		case words[0] == "FROM":
			current = words[len(words)-1]
			stages[current] = append(Stage{}, stages[words[len(words)-3]]...)
		default:
			stages[current] = append(stages[current], Instruction{words[0], strings.Join(words[1:], " ")})
		}
	}
	if len(stages[name]) == 0 {
		t.Fatalf("the Dockerfile has no stage %q", name)
	}
	return stages[name]
}

// Words returns the words of every instruction with that name.
func (s Stage) Words(name string) []string {
	var words []string
	for _, instruction := range s {
		if instruction.Name == name {
			words = append(words, strings.Fields(instruction.Text)...)
		}
	}
	return words
}

// Command returns the list in ENTRYPOINT, CMD or HEALTHCHECK, or nil if the stage has none.
func (s Stage) Command(t testing.TB, name string) []string {
	t.Helper()
	var command []string
	if text := strings.Join(s.Words(name), " "); text != "" {
		_, list, _ := strings.Cut(text, "[")
		Must(t, json.Unmarshal([]byte("["+list), &command))
	}
	return command
}
