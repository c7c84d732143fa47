// Package draft reads a live server's tools and writes a first policy for them.
//
// The server chooses every name and description, so nothing that it says takes
// effect in a draft unless it makes the guard stricter.
package draft

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/hushproc/hushproc/detectors"
	"github.com/hushproc/hushproc/internal/jsonedit"
	"github.com/hushproc/hushproc/internal/links"
	"github.com/hushproc/hushproc/internal/mcp"
	"github.com/hushproc/hushproc/internal/policy"
)

const preamble = `## A first policy, drafted by hushproc tools from names, schemas and annotations.
## These are guesses. Lines that start with one # are proposals: remove the #
## from those that you want. Set mode to enforce once the audit log looks right.
version: 1
mode: shadow
`

// What a tool's entry may hold, which keeps any draft within the size of a policy file.
const (
	maxProposals  = 20
	maxPathLength = 200
	maxDraftSize  = 3 << 20
)

// plainName matches the tool names that the protocol recommends. Any other
// could be read as a glob.
var plainName = regexp.MustCompile(`^[A-Za-z0-9_./-]{1,128}$`)

// Policy returns a commented policy file for a server's tools. The server's
// name is [policy.DefaultServer], or one that a policy file accepts.
func Policy(server string, definitions []jsonedit.Value) string {
	defaults := policy.Default()
	d := drafter{defaults: defaults, scanner: defaults.Detector.NewScanner()}
	d.text.WriteString(preamble)
	if server != policy.DefaultServer {
		d.line(0, "servers:")
		d.line(1, "%q:", server)
		d.indent = 2
	}
	d.line(0, "tools:")
	seen := map[string]bool{}
	for _, definition := range definitions {
		if d.text.Len() > maxDraftSize {
			d.line(1, "## The server has more tools than a policy file can hold. Use globs for the rest.")
			break
		}
		if name := string(definition.Get("name").Text()); !seen[name] {
			seen[name] = true
			d.tool(name, definition)
		}
	}
	return d.text.String()
}

type drafter struct {
	defaults *policy.Policy
	scanner  *detectors.Scanner
	text     strings.Builder
	indent   int
}

func (d *drafter) line(depth int, format string, values ...any) {
	fmt.Fprintf(&d.text, strings.Repeat("  ", d.indent+depth)+format+"\n", values...)
}

// findings sorts a tool's arguments by what they seem to take. Each is a line of YAML.
type findings struct{ urls, restore, allow, bind []string }

func (d *drafter) tool(name string, definition jsonedit.Value) {
	d.text.WriteByte('\n')
	if !plainName.MatchString(name) {
		d.line(1, "## Left out, since its name could be read as a glob: %s", printable(strconv.Quote(name), 200))
		return
	}
	if description := printable(string(definition.Get("description").Text()), 100); description != "" {
		d.line(1, "## The server says: %s", description)
	}
	d.line(1, "%q:", name)

	found, effect := d.sort(definition.Get("inputSchema")), effectOf(definition)
	d.line(2, "## %s", [...]string{
		unknownEffect: "Nothing says whether it writes. If it does, treat it like the tools that do.",
		reads:         "It seems only to read.",
		writes:        "It seems to write.",
		destroys:      "It looks destructive, or hard to undo.",
	}[effect])
	if len(found.urls) > 0 {
		d.line(2, "## Takes URLs, which are restored without a rule: %s", strings.Join(found.urls, ", "))
	}
	if effect >= writes || len(found.restore)+len(found.allow)+len(found.bind) > 0 {
		d.line(2, "input:")
	}
	if effect >= writes {
		d.line(3, "## Refuse a call rather than write a masked value.")
		d.line(3, "actions: {pii: block}")
	}
	d.propose("restore", "Give the tool the real value behind a placeholder. These types then pass here in the clear too.", found.restore)
	d.propose("allow", "Personal data that is redacted unless it is allowed.", found.allow)
	d.propose("bind", "If this is always the caller, set it from the verified identity.", found.bind)
	if effect >= writes {
		d.line(2, "## Let a person confirm each call. This needs the console.")
		d.line(2, "# approval: {summary: %q}", "Run "+name)
	}
}

func (d *drafter) propose(key, why string, entries []string) {
	if len(entries) == 0 {
		return
	}
	d.line(3, "## %s", why)
	d.line(3, "# %s:", key)
	for _, entry := range entries {
		d.line(3, "#   %s", entry)
	}
}

func (d *drafter) sort(schema jsonedit.Value) findings {
	var found findings
	seen := map[string]bool{}
	for _, argument := range new(mcp.SchemaEditor).Arguments(schema) {
		path := jsonedit.FormatSteps(argument.Steps)
		parsed, err := jsonedit.ParsePath(path)
		if err != nil || seen[path] || len(path) > maxPathLength || len(seen) == maxProposals {
			continue
		}
		// Go's escapes are a subset of YAML's, and leave nothing that could end a line.
		quoted, name := strconv.Quote(path), argument.Name(0)
		_, plain := parsed.Names()
		switch info := typeOf(argument, d.defaults.Detector, d.scanner); {
		case !argument.Number && links.IsURLName(name):
			found.urls = append(found.urls, quoted)
		case slices.Contains([]string{"uri", "url", "iri"}, argument.Format):
			found.restore = append(found.restore, fmt.Sprintf("%s: [%s]", quoted, policy.LinkType))
		case plain && customerID.MatchString(snakeCase(name)):
			found.bind = append(found.bind, quoted+": sub")
		case info == nil:
			continue
		case info.Kind == detectors.PII && d.defaults.Servers[0].Base().Output.Action(info).Action != policy.Tokenize:
			found.allow = append(found.allow, fmt.Sprintf("- %s  # %s", quoted, info.Type))
		default:
			found.restore = append(found.restore, fmt.Sprintf("%s: [%s]", quoted, info.Type))
		}
		seen[path] = true
	}
	return found
}

// printable makes a server's text fit on one line of a comment or a terminal.
func printable(text string, maxRunes int) string {
	runes := []rune(strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }), " "))
	if len(runes) > maxRunes {
		return string(runes[:maxRunes]) + "…"
	}
	return string(runes)
}
