package layout

import (
	"bytes"

	"github.com/hushproc/hushproc/detectors/internal/ascii"
	"github.com/hushproc/hushproc/detectors/internal/field"
	"github.com/hushproc/hushproc/detectors/internal/finding"
	"github.com/hushproc/hushproc/detectors/internal/match"
	"github.com/hushproc/hushproc/detectors/internal/rule"
	"github.com/hushproc/hushproc/detectors/internal/values/credential"
)

// In text, a label does the work of a field name: key: value, key=value,
// 'key': 'value', <key>value</key>. Text has no records, so the labels nearby
// stand in for a record's other fields.

// Labels reads the values that labels announce. The other readers hand it what they find.
type Labels struct {
	names *field.Cache
	found *finding.List

	neighbours []neighbour
	pending    []pendingValue
	// labelledTo is the end of the last long value, within which nothing is a label.
	labelledTo int
	// named is the value of the last label such as name: or key=.
	named extent
	// hadHeader is set by the readers of tables.
	hadHeader bool
}

// A neighbour is a label that tells something about its neighbours.
type neighbour struct {
	at    int
	hints rule.Hint
}

// A pendingValue is a value that waits for the labels after it.
type pendingValue struct {
	extent
	label      *rule.Label
	qualifier  rule.Hint
	neighbours int // how many came before
}

const (
	// A neighbour is one of the next few telling labels on either side, if it is this close.
	neighbourCount = 3
	neighbourReach = 160
)

// AtSeparator looks at a colon or an equals sign.
func (ls *Labels) AtSeparator(text []byte, at, after int) {
	next := ascii.ByteAt(text, after)
	if next == text[at] || next == '/' && ascii.ByteAt(text, after+1) == '/' || at < ls.labelledTo {
		return
	}
	end := ascii.SkipBack(text, at, ascii.Blank, ascii.MaxPadding)
	for stop := end - 3; end > max(0, stop) &&
		(ascii.Is(text[end-1], ascii.Quote) || ascii.OneOf(text[end-1], `*]\`)); {
		end--
	}
	if ascii.ByteAt(text, end-1) == '#' {
		end = ascii.SkipBack(text, end-1, ascii.Blank, 1)
	}
	if before := ascii.ByteAt(text, end-1); !ascii.Is(before, ascii.Alnum|ascii.Wide|ascii.Dot) && before != ')' ||
		ascii.Is(before, ascii.Digit) && ascii.Is(next, ascii.Digit) && text[at] == ':' {
		return
	}
	f := ls.names.Classify(text[:end])
	if f.Labels == nil && f.Hints&^(rule.Opaque|rule.SuffixWord|rule.Wrapper) == 0 {
		return
	}
	if next == '=' || next == '>' { // := and =>
		after++
	}
	ls.afterLabel(f, text, skipMarkup(text, after))
}

// skipMarkup passes over padding, Markdown's bold and a few HTML tags.
func skipMarkup(text []byte, at int) int {
	if ascii.HasAt(text, at, "** ") {
		at += len("**")
	}
	for range 4 {
		at = ascii.SkipUpTo(text, at, ascii.Blank, ascii.MaxPadding)
		if ascii.ByteAt(text, at) != '<' {
			break
		}
		name := ascii.SkipUpTo(text, at+1, ascii.PlusSlash, 1)
		end := ascii.SkipUpTo(text, name, ascii.Letter, ascii.MaxPadding)
		if ascii.ByteAt(text, end) != '>' || !isInlineTag(text[name:end]) {
			break
		}
		at = end + 1
	}
	if ascii.HasAt(text, at, "**") && ascii.IsAt(text, at+2, ascii.Alnum|ascii.Wide) {
		at += len("**")
	}
	return at
}

func isInlineTag(name []byte) bool {
	switch string(name) {
	case "b", "strong", "em", "i", "span", "code", "label", "td", "th", "dt", "dd":
		return true
	}
	return false
}

// afterLabel reads the value at text[at], or each value of a list.
func (ls *Labels) afterLabel(f field.Meaning, text []byte, at int) {
	opensRecord := at == len(text) || ascii.OneOf(text[at], "{[\r\n")
	f = ls.noteLabel(f, text, at, opensRecord)
	if f.Labels == nil {
		return
	}
	if ascii.IsAt(text, at, ascii.LineBreak) && ls.readItems(f, text, at) {
		return
	}
	at = max(at, valueOpener.Longest(text, at))
	if value, ok := tripleQuoted(text, at); ok {
		ls.readDelimited(f, text, value)
		return
	}
	inList := ascii.ByteAt(text, at) == '[' && ascii.IsAt(text, at+1, ascii.Quote) &&
		!ascii.IsAt(text, at-1, ascii.Alnum)
	if inList {
		at++
	}
	for {
		value, ok := quoted(text, at)
		if !ok {
			ls.readWrapped(f, text, at)
			ls.readOpen(f, text, at)
			return
		}
		ls.readDelimited(f, text, value)
		if !inList || ascii.ByteAt(text, value.end+1) != ',' {
			return
		}
		if at = ascii.SkipUpTo(text, value.end+2, ascii.Space, ascii.MaxPadding); !ascii.IsAt(text, at, ascii.Quote) {
			return
		}
	}
}

// readWrapped reads a secret whose quotes close on a later line.
func (ls *Labels) readWrapped(f field.Meaning, text []byte, at int) {
	if f.Labels[0].Info.Kind != finding.Secret || !ascii.IsAt(text, at, ascii.Quote) {
		return
	}
	if value, ok := wordsUpTo(text, at+1, string(text[at:at+1])); ok && bytes.IndexByte(value.of(text), '\n') >= 0 {
		ls.readDelimited(f, text, value)
	}
}

// readItems reads the YAML list under a label, and reports whether there is one.
// A list of secrets holds their names.
func (ls *Labels) readItems(f field.Meaning, text []byte, at int) (isList bool) {
	for f.Labels[0].Info.Kind != finding.Secret {
		if at = ascii.SkipUpTo(text, at, ascii.Space, ascii.MaxPadding); !ascii.HasAt(text, at, "- ") {
			break
		}
		end := ls.readOpen(f, text, ascii.SkipUpTo(text, at+len("- "), ascii.Quote, 1))
		if at = ascii.SkipUpTo(text, end, ascii.Quote, 1); end == 0 || !ascii.IsAt(text, at, ascii.LineBreak) {
			break
		}
		isList = true
	}
	return isList
}

// AtPair reads ("name", "value"), as in a tuple or a setter's call.
func (ls *Labels) AtPair(text []byte, at, after int) {
	name := ascii.SkipBack(text, at, ascii.Base64URL|ascii.Dot, ascii.MaxNameLength)
	if ascii.ByteAt(text, name-2) != '(' || text[name-1] != text[at] {
		return
	}
	f := ls.names.LookUp(text[name:at]).Meaning
	if f.Labels == nil {
		return
	}
	// Code lists the names of fields in the same way.
	if value, ok := quoted(text, after-1); ok && ascii.ByteAt(text, value.end+1) == ')' &&
		!ascii.Only(text[value.start:value.end], ascii.Lower|ascii.Underscore) &&
		(f.Labels[0].Info.Kind != finding.Secret || !credential.IsVariable(text[value.start:value.end])) {
		ls.readDelimited(f, text, value)
	}
}

// noteLabel notes a label whose value is at text[at], and returns its meaning:
// for "value", that of the name just before.
func (ls *Labels) noteLabel(f field.Meaning, text []byte, at int, opensRecord bool) field.Meaning {
	hints := f.Hints & rule.Traits
	if opensRecord {
		hints |= f.Hints & rule.Nouns
	}
	if hints != 0 {
		ls.neighbours = append(ls.neighbours, neighbour{at, hints})
	}
	switch {
	case f.Hints&rule.NameHolder != 0:
		start := ascii.SkipUpTo(text, at, ascii.Quote, 1)
		ls.named = extent{start, start + 1}
	case f.Hints&rule.ValueHolder != 0 && ls.named.end > 0 && ls.named.start < at && at-ls.named.start < neighbourReach:
		start, end := ls.named.start, ls.named.start
		for end < at && !ascii.Is(text[end], ascii.Quote|ascii.LineBreak) && !ascii.OneOf(text[end], `,<\`) {
			end++
		}
		ls.named = extent{}
		if named := ls.names.Classify(systemName(text[start:end])); named.Labels != nil {
			return named
		}
	}
	return f
}

// readOpen reads a value that has no delimiters, and returns its end if it is settled as a finding.
func (ls *Labels) readOpen(f field.Meaning, text []byte, at int) int {
	for _, l := range f.Labels {
		if l.Read == nil || l.Needs == rule.AllCapitals && f.Qualifier&rule.AllCapitals == 0 {
			continue
		}
		if end := l.Read(text, at); end > 0 && ls.propose(l, f, text, extent{at, end}) {
			return end
		}
	}
	return 0
}

func (ls *Labels) readDelimited(f field.Meaning, text []byte, value extent) {
	for _, l := range f.Labels {
		if start, end := l.Delimited(text, value.start, value.end); end > 0 &&
			ls.propose(l, f, text, extent{start, end}) {
			return
		}
	}
}

// propose reports whether the value is settled as a finding.
func (ls *Labels) propose(l *rule.Label, f field.Meaning, text []byte, value extent) bool {
	if f.Qualifier&l.Unless != 0 || ls.isCaption(l, value.of(text)) {
		return false
	}
	if value.end-value.start > ascii.LongRun {
		ls.labelledTo = value.end
	}
	if l.Fits == nil && (l.Needs == 0 || f.Qualifier&l.Needs != 0) {
		ls.addLabelled(l, value.start, value.end)
		ls.readMore(l, text, value.end)
		return true
	}
	ls.pending = append(ls.pending, pendingValue{value, l, f.Qualifier, len(ls.neighbours)})
	return false
}

var listSeparator = match.MustShape(`[,;] ?| (or|and|/) `)

// readMore reads the values that are listed after the one ending at text[at].
func (ls *Labels) readMore(l *rule.Label, text []byte, at int) {
	for l.More != nil {
		start := listSeparator.Longest(text, at)
		if start == 0 {
			return
		}
		if at = l.More(text, start); at == 0 {
			return
		}
		ls.addLabelled(l, start, at)
	}
}

// settlePending judges the values that waited, and forgets the text.
func (ls *Labels) settlePending(text []byte) {
	for _, d := range ls.pending {
		record := d.qualifier
		for _, near := range ls.neighbours[max(0, d.neighbours-neighbourCount):min(len(ls.neighbours),
			d.neighbours+neighbourCount)] {
			if d.start-neighbourReach < near.at && near.at < d.end+neighbourReach {
				// A noun opens the record after it, but for XML's, which closes the one before.
				if closing := ascii.ByteAt(text, near.at) == '<'; closing == (near.at < d.start) {
					near.hints &^= rule.Nouns
				}
				record |= near.hints
			}
		}
		if d.label.Allows(text[d.start:d.end], record) {
			ls.addLabelled(d.label, d.start, d.end)
		} else {
			ls.noteThing(d.label, record, d.extent)
		}
	}
	ls.pending, ls.neighbours = ls.pending[:0], ls.neighbours[:0]
	ls.labelledTo, ls.named = 0, extent{}
}

// quoted returns what stands between the quotes that open at text[at].
func quoted(text []byte, at int) (value extent, ok bool) {
	value.start, value.end, ok = ascii.QuotedAt(text, at)
	return value, ok
}

func (ls *Labels) addLabelled(l *rule.Label, start, end int) {
	r := finding.ByLabel
	if l.Vague || l.Info.Kind == finding.Secret {
		r = finding.ByVagueLabel
	}
	ls.found.Add(finding.Span{Start: start, End: end, Info: l.Info, Labelled: true}, r)
}

// isCaption recognises a value that only says what its label says, as a form's caption or a repeated header does.
func (ls *Labels) isCaption(l *rule.Label, value []byte) bool {
	if len(value) > ascii.MaxNameLength/2 || ascii.Is(value[0], ascii.Digit) ||
		ascii.Is(value[len(value)-1], ascii.Digit) {
		return false
	}
	for _, other := range ls.names.Whole(value).Labels {
		// Words for people, such as Driver, are surnames too.
		if other.Info == l.Info && (other.Role == "" || other.Role == "plain" || other.Role == "full") {
			return true
		}
	}
	return false
}
