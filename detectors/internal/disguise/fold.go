package disguise

import (
	"bytes"
	"unicode/utf8"

	"github.com/hushproc/hushproc/detectors/internal/ascii"
	"github.com/hushproc/hushproc/detectors/internal/finding"
	"github.com/hushproc/hushproc/detectors/internal/match"
	"github.com/hushproc/hushproc/detectors/internal/values/network"
)

// Full-width characters, odd spaces and dashes, invisible characters, terminal
// colours and percent-encoding must not hide a value. The text around them is
// folded to plain ASCII and scanned again, so clean text pays nothing.

// folds maps ranges of characters to ASCII. A range that maps to nothing is invisible.
var folds = []struct {
	first, last rune
	to          string
}{
	{0x00A0, 0x00A0, " "}, {0x00AD, 0x00AD, ""}, {0x0660, 0x0669, "0123456789"}, {0x06F0, 0x06F9, "0123456789"},
	{0x2002, 0x200A, " "}, {0x200B, 0x200F, ""}, {0x2010, 0x2013, "-"}, {0x202A, 0x202E, ""}, {0x202F, 0x202F, " "},
	{0x2060, 0x2069, ""}, {0x2212, 0x2212, "-"},
	{0x3000, 0x3000, " "}, {0xFEFF, 0xFEFF, ""},
	{0xFF01, 0xFF5E, "!\"#$%&'()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\\]^_`abcdefghijklmnopqrstuvwxyz{|}~"},
}

var (
	entities = []struct{ entity, to string }{
		{"&nbsp;", " "}, {"&#64;", "@"}, {"&quot;", `"`},
		{"&#39;", "'"}, {"&#039;", "'"}, {"&#x27;", "'"}, {"&apos;", "'"},
	}
	colourCode = match.MustShape(`\x1b\[[\d;]{0,20}m`)
)

// Triggers lists how a disguise can open.
func Triggers() []string {
	triggers := []string{"%0", "\x1b[", "=?utf-", "=?iso-"}
	for _, e := range entities {
		triggers = append(triggers, e.entity)
	}
	for _, f := range folds {
		for r := f.first; r <= f.last; r++ {
			if f.first == 0xFF01 { // two bytes tell these, which keeps the automaton's rows short
				triggers = append(triggers, string(r)[:2])
			} else {
				triggers = append(triggers, string(r))
			}
		}
	}
	return triggers
}

// fold is an [undo].
func fold(plain, text []byte, i int) (_ []byte, size int) {
	switch text[i] {
	case '%':
		if code := [1]byte{}; readHex(code[:], text, i+1) && ascii.Is(code[0], ascii.Visible|ascii.Space) {
			return append(plain, code[0]), len("%20")
		}
	case '&':
		for _, e := range entities {
			if ascii.HasAt(text, i, e.entity) {
				return append(plain, e.to...), len(e.entity)
			}
		}
	case '=':
		return undoEncodedWord(plain, text, i)
	case '\x1b':
		return plain, max(0, colourCode.Longest(text, i)-i)
	case 0xC2, 0xD9, 0xDB, 0xE2, 0xE3, 0xEF:
		r, size := utf8.DecodeRune(text[i:])
		for _, f := range folds {
			if r < f.first || r > f.last {
				continue
			}
			if len(f.to) > 1 {
				return append(plain, f.to[r-f.first]), size
			}
			return append(plain, f.to...), size
		}
	}
	return plain, 0
}

// disguiseReach is how much text on either side of a disguise is scanned again.
const disguiseReach = 128

// AtDisguise looks at one of the triggers.
func (fo *Folder) AtDisguise(text []byte, start, end int) {
	fo.isColoured = fo.isColoured || text[start] == '\x1b'
	if n := len(fo.disguised); n > 0 && start-disguiseReach <= fo.disguised[n-1].end {
		fo.disguised[n-1].end = end + disguiseReach
	} else if text[start] == '=' || fo.isFolded(text, start) {
		fo.disguised = append(fo.disguised, extent{start - disguiseReach, end + disguiseReach})
	}
}

func (fo *Folder) isFolded(text []byte, at int) bool {
	_, size := fold(fo.scratch[:0], text, at)
	return size > 0
}

// scanWindows scans the text around each disguise.
func (fo *Folder) scanWindows(text []byte, rescan Rescan, found *finding.List) {
	windows := fo.disguised
	for i := 0; i < len(windows); i++ {
		// A window takes in whole words, and any window that those reach.
		start := ascii.SkipBack(text, max(0, windows[i].start), ascii.Visible|ascii.Wide, ascii.MaxQuoted)
		end := ascii.Skip(text, min(len(text), windows[i].end), ascii.Visible|ascii.Wide)
		for ; i+1 < len(windows) && windows[i+1].start <= end; i++ {
			end = ascii.Skip(text, min(len(text), max(end, windows[i+1].end)), ascii.Visible|ascii.Wide)
		}
		if fo.plain.fill(text, extent{start, end}, fold) {
			fo.plain.scan(text, start == 0 && end == len(text), rescan, found)
		}
	}
}

// endsUserinfo recognises the @ of a URL, which looks like an address's once a %2F before it is decoded.
func endsUserinfo(text []byte, span finding.Span) bool {
	at := bytes.IndexByte(text[span.Start:span.End], '@')
	if at < 0 {
		return false
	}
	_, inURL := network.UserinfoStart(text, span.Start+at)
	return inURL
}
