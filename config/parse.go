package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

const (
	maxFileSize  = 4 << 20
	mostProblems = 50
)

// An Error lists what is wrong with a policy file.
type Error struct {
	File     string
	Problems []Problem
}

// A Problem is one mistake and its mend. Line is 0 when it concerns the whole file.
type Problem struct {
	Line    int
	Message string
}

// Error gives one problem a line, in the file's order, as FILE:LINE: MESSAGE.
func (e *Error) Error() string {
	problems := slices.Compact(slices.SortedFunc(slices.Values(e.Problems), func(a, b Problem) int {
		return cmp.Or(a.Line-b.Line, strings.Compare(a.Message, b.Message))
	}))
	var lines []string
	for i, problem := range problems {
		if i == mostProblems {
			lines = append(lines, fmt.Sprintf("%s: and %d more problems", e.File, len(problems)-i))
			break
		}
		place := e.File
		if problem.Line > 0 {
			place = fmt.Sprintf("%s:%d", e.File, problem.Line)
		}
		lines = append(lines, place+": "+problem.Message)
	}
	return strings.Join(lines, "\n")
}

// Parse reads a policy file. The name serves only in its error, an [*Error].
func Parse(name string, data []byte) (*File, error) {
	var (
		file File
		r    reader
	)
	if root := r.document(data); root != nil {
		r.read(root, reflect.ValueOf(&file).Elem(), field{key: "the policy"})
	}
	if len(r.problems) > 0 {
		return nil, &Error{File: name, Problems: r.problems}
	}
	return &file, nil
}

// document returns the root of the only document that is not empty, or nil.
func (r *reader) document(data []byte) (root *yaml.Node) {
	if len(data) > maxFileSize {
		r.fail(0, "the file is larger than %d MiB; is it the policy?", maxFileSize>>20)
		return nil
	}
	loader, err := yaml.NewLoader(bytes.NewReader(data))
	for err == nil {
		var document yaml.Node
		if err = loader.Load(&document); err != nil || len(document.Content) == 0 || isNull(document.Content[0]) {
			continue
		}
		if root != nil {
			r.fail(document.Line, "a second YAML document begins here; remove the --- line and merge the two")
			return nil
		}
		root = document.Content[0]
	}
	if !errors.Is(err, io.EOF) {
		r.problems = append(r.problems, syntaxProblem(data, err))
		return nil
	}
	return root
}

// syntaxTraps are the lines that people write in a policy and YAML rejects.
// A mend's %s is the expression's group.
var syntaxTraps = []struct {
	line *regexp.Regexp
	mend string
}{
	{regexp.MustCompile(`^ *(\t)`), "indent with spaces; YAML does not allow %q"},
	{regexp.MustCompile(`[\[{,]\s*(\$[^\s,"'\[\]{}]*(?:\[[^\]"]*\][^\s,:"'\[\]{}]*)+)`), "inside [ ] or { }, a path with brackets needs quotes: write %q"},
	{regexp.MustCompile(`(?:^\s*(?:- )?|[\[{,]\s*)(\*[^\s,:\]}]*)`), "YAML reads a leading * as an alias; for a glob, write %q"},
	{regexp.MustCompile(`summary:\s+([^"'\s].*\S)`), "a summary that starts with { or holds a colon needs quotes: write %q"},
	{regexp.MustCompile(`pattern:\s+"([^"]*\\[^"]*)"`), "between double quotes a backslash is an escape: write '%s'"},
	{regexp.MustCompile(`pattern:\s+([^"'\s]\S*?)}?\s*$`), "a pattern needs single quotes: write '%s'"},
	{regexp.MustCompile(`(?:^|\s)(//|/\*)`), "%s starts no comment in YAML or JSON; use #"},
	{regexp.MustCompile(`^\s*(\x{a0})`), "indent with plain spaces, not the no-break space %+q"},
}

func syntaxProblem(data []byte, err error) Problem {
	failure, located := errors.AsType[*yaml.LoadError](err)
	if !located {
		return Problem{Message: "not valid YAML: " + err.Error()}
	}
	if failure.Stage == yaml.ReaderStage {
		return Problem{failure.Mark.Line, "the file is not UTF-8 text (" + failure.Message + "); save it as UTF-8"}
	}
	lines := strings.Split(string(data), "\n")
	for _, number := range []int{failure.Mark.Line, failure.ContextMark.Line} {
		if number < 1 || number > len(lines) {
			continue
		}
		for _, trap := range syntaxTraps {
			if match := trap.line.FindStringSubmatch(lines[number-1]); match != nil {
				return Problem{number, fmt.Sprintf(trap.mend, match[1])}
			}
		}
	}
	message := "not valid YAML: " + failure.Message
	if failure.ContextMsg != "" && failure.ContextMark.Line > 0 {
		message += fmt.Sprintf(" %s that starts on line %d", failure.ContextMsg, failure.ContextMark.Line)
	}
	return Problem{failure.Mark.Line, message + "; check the indentation, quotes and brackets"}
}
