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
	// isUndone is set while plain stands for all of the text. The scan of that undoes other disguises in its turn.
	isUndone bool
	plain    plainText
	scratch  [1]byte
}

// AtLineBreak notes that the text may have margins.
func (fo *Folder) AtLineBreak() { fo.hasLines = true }

// UndoAll reports whether the text is so disguised that all of it is scanned again.
func (fo *Folder) UndoAll(text []byte) bool {
	whole, disguised := extent{0, len(text)}, 0
	for _, window := range fo.disguised {
		disguised += window.end - window.start
	}
	fo.isUndone = fo.mail != nil && fo.plain.fill(text, whole, fo.mail) ||
		disguised > 0 && (fo.isColoured || 2*disguised >= len(text)) && fo.plain.fill(text, whole, fold)
	return fo.isUndone
}

// ScanAll adds what that plain form holds, or else what the lines hold without their margins.
// It needs nothing from the rest of the text's scan.
func (fo *Folder) ScanAll(text []byte, rescan Rescan, found *finding.List) {
	if fo.isUndone {
		fo.plain.scan(text, true, rescan, found)
	} else if fo.hasLines && fo.plain.withoutMargins(text) {
		for span := range rescan(fo.plain.text, false).Take().All {
			fo.plain.addByLine(text, span, found)
		}
	}
}

// ScanRest adds what any scattered disguises hide. hasHeader tells whether the text, or the look around
// some disguise, has met a table's header, which reaches further than such a look.
func (fo *Folder) ScanRest(text []byte, hasHeader *bool, rescan Rescan, found *finding.List) {
	if fo.isUndone || len(fo.disguised) == 0 {
		return
	}
	if !*hasHeader {
		fo.scanWindows(text, rescan, found)
	}
	if *hasHeader && fo.plain.fill(text, extent{0, len(text)}, fold) {
		fo.plain.scan(text, true, rescan, found)
	}
}

// Forget readies the folder for the next text.
func (fo *Folder) Forget() {
	fo.plain.reset(0)
	fo.disguised, fo.isColoured, fo.mail, fo.hasLines, fo.isUndone = fo.disguised[:0], false, nil, false, false
}
