package disguise

import "github.com/hushproc/hushproc/detectors/internal/finding"

// A Folder gathers the signs of disguise in one text, and scans its plain forms.
type Folder struct {
	disguised  []extent
	isColoured bool
	// mail undoes quoted-printable. It is nil unless the text shows signs of that.
	mail undo
	// hasLines is set once a line break is seen.
	hasLines bool
	plain    plainText
	scratch  [1]byte
}

// AtLineBreak notes that the text may have margins.
func (fo *Folder) AtLineBreak() { fo.hasLines = true }

// Scan adds what the plain forms of the text hold, and forgets the text. hasHeader tells whether any scan so far
// has met a table's header, which reaches too far for a look around each disguise.
func (fo *Folder) Scan(text []byte, hasHeader *bool, rescan Rescan, found *finding.List) {
	// The scan of a whole plain form undoes the other disguises in its turn.
	whole, isDone := extent{0, len(text)}, false
	if fo.mail != nil && fo.plain.fill(text, whole, fo.mail) {
		fo.scanPlain(text, true, rescan, found)
		isDone = true
	}
	if !isDone && !*hasHeader && !fo.isColoured {
		isDone = fo.scanWindows(text, rescan, found)
	}
	if !isDone && (*hasHeader || fo.isColoured) && len(fo.disguised) > 0 && fo.plain.fill(text, whole, fold) {
		fo.scanPlain(text, true, rescan, found)
		isDone = true
	}
	if !isDone && fo.hasLines {
		fo.ScanMargins(text, rescan, found)
	}
	fo.plain.reset(0)
	fo.disguised, fo.isColoured, fo.mail, fo.hasLines = fo.disguised[:0], false, nil, false
}

// LeaveMargins reports whether margins are all that the text may have, and then leaves them to another folder.
func (fo *Folder) LeaveMargins() bool {
	if !fo.hasLines || fo.mail != nil || fo.isColoured || len(fo.disguised) > 0 {
		return false
	}
	fo.hasLines = false
	return true
}

// ScanMargins adds what the lines of the text hold without their margins.
func (fo *Folder) ScanMargins(text []byte, rescan Rescan, found *finding.List) {
	if fo.plain.withoutMargins(text) {
		for span := range rescan(fo.plain.text, false).Take().All {
			fo.addByLine(text, span, found)
		}
	}
	fo.plain.reset(0)
}

func (fo *Folder) scanPlain(text []byte, isWhole bool, rescan Rescan, found *finding.List) {
	inner := rescan(fo.plain.text, isWhole)
	for _, whole := range inner.Splits() {
		found.NoteSplit(fo.plain.inOriginal(whole))
	}
	for span := range inner.Take().All {
		fo.add(text, span, found)
	}
}

// add takes a finding of the plain text.
func (fo *Folder) add(text []byte, span finding.Span, found *finding.List) {
	if span = fo.plain.inOriginal(span); span.Info.Type != finding.Email || !endsUserinfo(text, span) {
		found.Add(span, finding.ByFormat)
	}
}
