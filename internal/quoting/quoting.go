// Package quoting tells how a value can stand in a text without changing the syntax around it.
package quoting

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
)

// A Syntax is the language of a text.
type Syntax uint8

// The syntaxes.
const (
	// Text is a file or a message in any language.
	Text Syntax = iota
	// SQL and Shell are to be run.
	SQL
	Shell
)

var (
	sqlNames   = []string{"sql", "sqlquery", "sqlstatement", "querysql", "sqltext", "stmt"}
	queryNames = []string{"query", "queries", "statement", "statements", "querystring", "querytext", "q"}
	shellNames = []string{"command", "commands", "cmd", "cmdline", "commandline", "shellcommand", "shell", "bash"}

	sqlOpening = regexp.MustCompile(`(?is)^(?:[\s(]|--[^\n]*\n|/\*.*?\*/)*(?:select\s|(?:insert|replace|merge)\s+` +
		`(?:\w+\s+){0,2}into\s|update\s+(?:\S+\s+){1,3}set\s|delete\s+from\s|with\s+(?:\S+\s+){1,6}as\s*\(|` +
		`(?:create|alter|drop)\s+(?:\w+\s+){0,3}(?:table|view|index|user|role|trigger)\s|begin\s*(?:;|transaction)|` +
		`explain\s+(?:\w+\s+){0,2}select\s)`)
	// looseSQL is enough for an argument that is named like a query: a statement's first word, and later a string
	// that is compared, assigned or passed.
	looseSQL = regexp.MustCompile(`(?is)^[\s(]*(?:select|insert|upsert|replace|merge|update|delete|with|call|` +
		`exec|execute|set|declare|values|use|begin|pragma)\b.*(?:[=(]|\bi?like|\bselect)\s*[NE]?'`)
)

// SyntaxOfName returns the syntax that an argument's name suggests.
func SyntaxOfName(name []byte) Syntax {
	switch plain := plainName(name); {
	case slices.Contains(sqlNames, plain), slices.Contains(queryNames, plain):
		return SQL
	case slices.Contains(shellNames, plain):
		return Shell
	}
	return Text
}

// SyntaxOf returns the syntax of an argument. A query may as well be a few words to search for.
func SyntaxOf(name, text []byte) Syntax {
	if slices.Contains(queryNames, plainName(name)) && !opensSQL(text) && !looseSQL.Match(openingOf(text)) {
		return Text
	}
	return SyntaxOfName(name)
}

var separators = strings.NewReplacer("_", "", "-", "")

func plainName(name []byte) string { return separators.Replace(strings.ToLower(string(name))) }

func opensSQL(text []byte) bool { return sqlOpening.Match(openingOf(text)) }

func openingOf(text []byte) []byte {
	const opening = 2048
	return text[:min(len(text), opening)]
}

// A Span is the bytes [Start, End) of a text.
type Span struct{ Start, End int }

// A Place is what surrounds a value in a text.
type Place struct {
	Enclosure Enclosure
	// InJSON says that the double quotes around it are those of a member's value.
	InJSON bool

	syntax Syntax
	// inSQL says that the quotes around it are SQL's, and unclear that dialects differ on what surrounds it.
	inSQL, unclear bool
}

// Places returns the place of each span. The spans are in order and apart, and what they hold counts for nothing.
func Places(syntax Syntax, text []byte, spans []Span) []Place {
	text = bytes.Clone(text)
	for _, span := range spans {
		for i := span.Start; i < span.End; i++ {
			text[i] = 'x'
		}
	}
	var (
		places  = make([]Place, len(spans))
		line    = lineReader{text: text}
		sql     = sqlReader{text: text}
		shell   = NewTracker(text)
		sqlFile = syntax == Text && opensSQL(text)
	)
	for i, span := range spans {
		switch place := &places[i]; {
		case syntax == SQL:
			*place = sql.place(span)
		case syntax == Shell && shell.Encloses(span.Start, span.End):
			*place = Place{Enclosure: SingleQuotes}
		case syntax == Shell:
			*place = Place{Enclosure: line.place(span).Enclosure & DoubleQuotes}
		case sqlFile && sql.place(span) == Place{Enclosure: SingleQuotes, inSQL: true}:
			*place = Place{Enclosure: SingleQuotes, inSQL: true}
		default:
			*place = line.place(span)
		}
		places[i].syntax = syntax
	}
	return places
}

var (
	number = regexp.MustCompile(`^-?\d+(\.\d+)?$`)
	// A shell gives no meaning to these, and a command none but to a leading dash.
	shellWords = regexp.MustCompile(`^[\pL\pN+/_.][\pL\pM\pN@%+=:,./_ -]*$`)
)

// Fit returns a value as it has to be written at the place, and whether it can stand there at all.
// stood is what enclosed it in the text that it came from: there it has its escapes already.
func (p Place) Fit(value []byte, stood Enclosure) ([]byte, bool) {
	switch {
	case p.syntax == Shell && p.Enclosure == SingleQuotes:
		return value, StaysQuoted(value)
	case p.syntax == Shell:
		return value, shellWords.Match(value) && (p.Enclosure == DoubleQuotes || !bytes.Contains(value, []byte(" ")))
	case p.syntax == SQL && (p.unclear || p.Enclosure == 0):
		return value, number.Match(value)
	case p.syntax == Text && (p.Enclosure&stood != 0 || !p.Enclosure.IsBrokenBy(value)):
		return value, true
	case !p.inSQL, bytes.ContainsAny(value, "\\\x00"): // MySQL reads a backslash as an escape, and others do not.
		return nil, false
	}
	quote := marks[p.Enclosure][0]
	if p.Enclosure&stood != 0 && isDoubled(value, quote) {
		return value, true
	}
	return bytes.ReplaceAll(value, []byte{quote}, []byte{quote, quote}), true
}

func isDoubled(value []byte, quote byte) bool {
	return bytes.Count(value, []byte{quote}) == 2*bytes.Count(value, []byte{quote, quote})
}
