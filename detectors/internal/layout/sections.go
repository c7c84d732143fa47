package layout

import (
	"bytes"

	"github.com/hushproc/hushproc/detectors/internal/ascii"
)

// sections reads TOML and INI files, where a title such as [passport] stands over "name = value" lines.
type sections struct{ tree tree }

func (s *sections) read(text []byte, line extent) {
	if line = line.trimmed(text); line.isEmpty() {
		return
	}
	if text[line.start] == '[' {
		s.readTitle(text, line)
	} else if s.tree.depth() > 0 {
		s.readSetting(text, line)
	}
}

// readTitle opens a record for each part of [a.b], [[a.b]] or [a "b"].
func (s *sections) readTitle(text []byte, line extent) {
	const maxParts, nameBytes = 8, ascii.Base64URL | ascii.Wide
	title := bytes.Trim(line.of(text), "[]")
	if text[line.end-1] != ']' || len(title) > maxHeading ||
		!ascii.Only(title, nameBytes|ascii.Dot|ascii.Blank|ascii.Quote) {
		return
	}
	s.tree.finish(text)
	for at := line.start; at < line.end && s.tree.depth() < maxParts; at++ {
		if end := ascii.Skip(text, at, nameBytes); end > at {
			s.tree.enter(extent{at, end})
			at = end
		}
	}
}

func (s *sections) readSetting(text []byte, line extent) {
	text = text[:line.end]
	separator := line.start + bytes.IndexAny(text[line.start:min(line.end, line.start+maxHeading)], "=:")
	switch {
	case ascii.OneOf(text[line.start], "#;]"):
	case separator > line.start:
		value := extent{separator + 1, line.end}.trimmed(text)
		s.readValues(text, unwrapped(text, extent{line.start, separator}), value)
	case !ascii.IsAt(text, line.start-1, ascii.Blank) && ascii.Count(line.of(text), ascii.Blank) > 0:
		s.tree.finish(text) // The file has ended, and prose or code goes on.
	}
}

// readValues reads a value, or each string of a list on one line.
func (s *sections) readValues(text []byte, name, rest extent) {
	isList := ascii.HasAt(text, rest.start, `["`) || ascii.HasAt(text, rest.start, "['")
	if isList {
		rest.start++
	}
	for more := true; more; more = isList && ascii.IsAt(text, rest.start, ascii.Quote) {
		value, f := scalarOf(text, rest)
		f.isNested = false // The other readers undo its escapes.
		s.tree.add(text, name, value, f)
		rest.start = ascii.Skip(text, min(rest.end, value.end+len(`",`)), ascii.Blank)
	}
}
