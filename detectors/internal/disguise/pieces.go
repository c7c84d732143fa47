package disguise

import (
	"bytes"

	"github.com/hushproc/hushproc/detectors/internal/ascii"
	"github.com/hushproc/hushproc/detectors/internal/finding"
	"github.com/hushproc/hushproc/detectors/internal/match"
	"github.com/hushproc/hushproc/detectors/internal/values/person"
)

// armour is the first or the last line of a key. It is no secret, and an edit beside the key may quote it.
var armour = match.MustShape(`[#> ]{0,8}-----(BEGIN|END) [A-Z\d ]{1,40}-----`)

// addByLine leaves a tool's margins out of a value that runs over lines. Its placeholder would
// otherwise bring them into a file that is written back without them.
func (p *plainText) addByLine(text []byte, span finding.Span, found *finding.List) {
	value := p.text[:span.End]
	if end, next := ascii.LineEnd(value, span.Start); next >= span.End || !p.hasToolsMargins(text, end, span.End) {
		p.add(text, span, found)
		return
	}
	found.NoteSplit(p.inOriginal(span))
	for at := span.Start; at < len(value); at = ascii.Skip(value, at, ascii.Blank) {
		piece := finding.Span{Start: at, Info: span.Info}
		piece.End, at = ascii.LineEnd(value, at)
		line := value[piece.Start:piece.End]
		if len(line) == 0 || armour.Longest(line, 0) == len(line) {
			continue
		}
		// A word such as "Street" or "May" is not to be sought in the rest of the message.
		piece.Telling = span.Info.Type == finding.PersonName && !person.IsEveryday(line)
		piece.Labelled = span.Labelled && span.Info.Kind == finding.Secret
		p.add(text, piece, found)
	}
}

// hasToolsMargins reports whether a part of the plain text lacks only margins, and those no comment's or quoted
// mail's. A line that has no margin is left out whole, so no piece would hide it.
func (p *plainText) hasToolsMargins(text []byte, start, end int) (isTools bool) {
	for _, sh := range p.shiftsIn(start, end) {
		removed := text[sh.original.start:sh.original.end]
		if bytes.ContainsAny(removed, "\r\n") {
			return false
		}
		isTools = isTools || len(bytes.Trim(removed, "#> ")) > 0
	}
	return isTools
}
