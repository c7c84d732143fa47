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
func (fo *Folder) addByLine(text []byte, span finding.Span, found *finding.List) {
	value := fo.plain.text[:span.End]
	if end, next := ascii.LineEnd(value, span.Start); next >= span.End || fo.isMarginOfFile(text, end, next) {
		fo.add(text, span, found)
		return
	}
	found.NoteSplit(fo.plain.inOriginal(span))
	for at := span.Start; at < len(value); at = ascii.Skip(value, at, ascii.Blank) {
		piece := finding.Span{Start: at, Info: span.Info}
		piece.End, at = ascii.LineEnd(value, at)
		line := value[piece.Start:piece.End]
		if len(line) == 0 || armour.Longest(line, 0) == len(line) {
			continue
		}
		// A word such as "Street" or "May" is not to be sought in the rest of the message.
		piece.Labelled = span.Info.Type == finding.PersonName && !person.IsEveryday(line) ||
			span.Labelled && span.Info.Kind == finding.Secret
		fo.add(text, piece, found)
	}
}

// isMarginOfFile recognises a comment or a quoted mail, between the end of a plain line and the start of the next.
func (fo *Folder) isMarginOfFile(text []byte, end, next int) bool {
	return len(bytes.Trim(text[fo.plain.source(end).start:fo.plain.source(next).start], "#> \r\n")) == 0
}
