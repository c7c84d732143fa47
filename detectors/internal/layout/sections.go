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
	name := extent{line.start, ascii.SkipUpTo(text, line.start, ascii.Base64URL|ascii.Dot|ascii.Wide, maxHeading)}
	after := name.end
	if inQuotes, ok := quoted(text, line.start); ok {
		name, after = inQuotes, inQuotes.end+1
	}
	if after = ascii.Skip(text, after, ascii.Blank); !name.isEmpty() && ascii.ByteAt(text, after) == '=' {
		value, f := scalarOf(text, extent{after + 1, line.end}.trimmed(text))
		f.isNested = false // The other readers undo its escapes.
		s.tree.add(text, name, value, f)
	} else if !ascii.OneOf(text[line.start], "#;]") && !ascii.IsAt(text, line.start-1, ascii.Blank) {
		s.tree.finish(text) // The file has ended, and prose or code goes on.
	}
}
