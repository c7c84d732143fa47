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

// UndoAll makes the plain form of a text that is much disguised, and reports whether that has all of its words.
func (fo *Folder) UndoAll(text []byte) (hasAllWords bool) {
	whole, disguised := extent{0, len(text)}, 0
	for _, window := range fo.disguised {
		disguised += window.end - window.start
	}
	if fo.isUndone = fo.mail != nil && fo.plain.fill(text, whole, fo.mail); fo.isUndone {
		return true
	}
	fo.isUndone = disguised > 0 && (fo.isColoured || 2*disguised >= len(text)) && fo.plain.fill(text, whole, fold)
	return fo.isUndone && !fo.plain.joinsWords()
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

// ScanRest adds what any scattered disguises hide. A table's header, in the text or in the look
// around some disguise, reaches further than such a look.
func (fo *Folder) ScanRest(text []byte, rescan Rescan, found *finding.List) {
	if fo.isUndone || len(fo.disguised) == 0 {
		return
	}
	if !found.HasHeader {
		fo.scanWindows(text, rescan, found)
	}
	if found.HasHeader && fo.plain.fill(text, extent{0, len(text)}, fold) {
		fo.plain.scan(text, true, rescan, found)
	}
}

// Forget readies the folder for the next text.
func (fo *Folder) Forget() {
	fo.plain.reset(0)
	fo.disguised, fo.isColoured, fo.mail, fo.hasLines, fo.isUndone = fo.disguised[:0], false, nil, false, false
}
