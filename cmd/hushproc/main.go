// Hushproc is an Envoy external processor that guards MCP traffic in both
// directions. docs/cli.md describes its verbs.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/hushproc/hushproc/config"
)

// verbs has one field a verb. Each has a Run method, which may take a context.
type verbs struct {
	Serve       serveCmd       `cmd:"" help:"Run the guard."`
	Scan        scanCmd        `cmd:"" help:"Guard a file offline, and explain each decision."`
	Test        testCmd        `cmd:"" help:"Run your own cases against a policy."`
	Check       checkCmd       `cmd:"" help:"Check a policy file, or print the rules that apply to a tool."`
	Tools       toolsCmd       `cmd:"" help:"Draft a policy from a live server's tools, or lock them."`
	Canary      canaryCmd      `cmd:"" help:"Make a code to plant in a user's data; it raises an alarm in anybody else's traffic."`
	Keygen      keygenCmd      `cmd:"" help:"Print new keys."`
	Stats       statsCmd       `cmd:"" help:"Print the audit counters from Redis."`
	Trace       traceCmd       `cmd:"" help:"Print the tokens or the pseudonym to search the audit log for."`
	Forget      forgetCmd      `cmd:"" help:"Delete all that is stored for a user."`
	Doctor      doctorCmd      `cmd:"" help:"Probe a route from outside, and say whether it is guarded."`
	Suggest     suggestCmd     `cmd:"" help:"Turn what serve --learn has seen into commented policy lines."`
	Healthcheck healthcheckCmd `cmd:"" help:"Exit with 0 if a running guard is ready."`
	Version     versionCmd     `cmd:"" help:"Print the version."`
}

const (
	exitFailure = 1
	exitUsage   = 2
)

// errReported ends a verb that has already said what failed.
var errReported = errors.New("failure was reported")

func main() {
	parser := kong.Must(&verbs{},
		kong.Name("hushproc"),
		kong.Description("Guards MCP traffic in both directions, as an Envoy external processor."),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.BindTo(context.Background(), (*context.Context)(nil)),
	)
	unsetEmptyVariables()
	verb, err := parser.Parse(withUsualSpellings(os.Args[1:]))
	if err != nil {
		fmt.Fprintf(os.Stderr, "hushproc: %v\nRun hushproc --help, or hushproc VERB --help.\n", err)
		os.Exit(exitUsage)
	}
	if err := verb.Run(); err != nil {
		report(err)
		os.Exit(exitFailure)
	}
}

// unsetEmptyVariables is for templates, which leave a variable empty to mean
// its default. An empty address would otherwise listen on every interface.
func unsetEmptyVariables() {
	for _, variable := range os.Environ() {
		if name, value, _ := strings.Cut(variable, "="); value == "" && strings.HasPrefix(name, "HUSHPROC_") {
			_ = os.Unsetenv(name) // It fails only for a name that the environment cannot hold.
		}
	}
}

// withUsualSpellings accepts what people type first at any program.
func withUsualSpellings(arguments []string) []string {
	switch {
	case len(arguments) == 0:
		return []string{"--help"}
	case arguments[0] == "help":
		return append(arguments[1:], "--help")
	case arguments[0] == "--version":
		return []string{"version"}
	}
	return arguments
}

func report(err error) {
	if mistakes, inPolicy := errors.AsType[*config.Error](err); inPolicy {
		// Editors and CI annotate lines that start with FILE:LINE.
		fmt.Fprintln(os.Stderr, mistakes)
	} else if !errors.Is(err, errReported) {
		fmt.Fprintln(os.Stderr, "hushproc:", err)
	}
}
