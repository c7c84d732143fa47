package disguise

import (
	"bytes"

	"github.com/hushproc/hushproc/detectors/internal/ascii"
	"github.com/hushproc/hushproc/detectors/internal/match"
)

// A margin is what a tool puts before each line that it shows: a number, a file's name, a time, a diff's sign,
// a mail's quoting. Lines that have one are scanned again without it, so that no reader needs to know of margins.
// The other lines are left out: if the margin is really a table's first column, its header must not head the rest.

const maxMargin = 200

// A marginRun is a run of lines that open alike.
type marginRun struct {
	// margin is that of the first line, or all of that line while it is the only one.
	margin extent
	// rest holds the lines after the first.
	rest extent
}

// withoutMargins fills the plain text, and reports whether any lines had margins.
func (p *plainText) withoutMargins(text []byte) bool {
	p.reset(0)
	var run marginRun
	inDiff := false
	for at := 0; at < len(text); {
		end, next := ascii.LineEnd(text, at)
		line := text[at:end]
		if len(line) > 0 {
			inDiff = opensDiff(line) || inDiff && ascii.OneOf(line[0], "+- ")
			if own := ownMargin(line, inDiff); own > 0 {
				p.keepRun(text, run)
				p.keepTitled(text, run)
				p.keepLine(text, extent{at, at + own}, next)
				run = marginRun{}
			} else if !run.takes(text, line, next) {
				p.keepRun(text, run)
				run = marginRun{extent{at, end}, extent{next, next}}
			}
		}
		at = next
	}
	p.keepRun(text, run)
	return len(p.shifts) > 1
}

// takes adds the line to the run if it opens as the others do.
func (r *marginRun) takes(text, line []byte, next int) bool {
	margin := text[r.margin.start:r.margin.end]
	if ascii.Only(margin, ascii.Letter|ascii.Blank) { // It has no mark.
		return false
	}
	length, _ := sharedMargin(margin, line)
	if length == 0 && r.rest.start == r.rest.end {
		if title := ascii.TitleLength(margin); title > 0 {
			if length, _ = sharedMargin(margin[title:], line); length > 0 {
				r.margin.start += title
			}
		}
	}
	if length > 0 {
		r.margin.end, r.rest.end = r.margin.start+length, next
	}
	return length > 0
}

func (p *plainText) keepRun(text []byte, r marginRun) {
	margin := text[r.margin.start:r.margin.end]
	if r.rest.start == r.rest.end || string(bytes.TrimLeft(margin, " ")) == "- " {
		return
	}
	p.keepLine(text, r.margin, r.rest.start)
	for at := r.rest.start; at < r.rest.end; {
		end, next := ascii.LineEnd(text, at)
		_, length := sharedMargin(margin, text[at:end])
		p.keepLine(text, extent{at, at + length}, next)
		at = next
	}
}

// keepTitled keeps a lone line that has a margin of its own after a title.
func (p *plainText) keepTitled(text []byte, r marginRun) {
	start := r.margin.start + ascii.TitleLength(text[r.margin.start:r.margin.end])
	if line := text[start:r.margin.end]; r.rest.start == r.rest.end && len(line) > 0 {
		if own := ownMargin(line, opensDiff(line)); own > 0 {
			p.keepLine(text, extent{start, start + own}, r.rest.start)
		}
	}
}

// keepLine appends what stands between a margin and the next line. An empty line stands for those left out.
func (p *plainText) keepLine(text []byte, margin extent, next int) {
	from := len(p.text)
	if p.end < margin.start {
		p.text = append(p.text, '\n')
	}
	p.noteShift(text, extent{p.end, margin.end}, from)
	p.text, p.end = append(p.text, text[margin.end:next]...), next
}

func opensDiff(line []byte) bool {
	return ascii.HasAt(line, 0, "@@") || line[0] == '+' && !bytes.HasSuffix(line, []byte("-+")) &&
		!bytes.HasSuffix(line, []byte("=+"))
}

var commit = match.MustShape(`\^?[0-9a-f]{7,40} `)

// ownMargin measures the margins that differ from line to line: a diff's, and that of git blame.
func ownMargin(line []byte, inDiff bool) int {
	if inDiff && line[0] != '@' {
		return 1
	}
	if ascii.IsAt(line, len("9fceb0"), ascii.Hex) && commit.Longest(line, 0) > 0 {
		if end := bytes.Index(line[:min(len(line), maxMargin)], []byte(") ")); ascii.IsAt(line, end-1, ascii.Digit) {
			return end + len(") ")
		}
	}
	return 0
}

// sharedMargin measures, in each of two lines, what they open with alike if any number is like any other.
// A margin holds more than words, and ends in a mark or a space.
func sharedMargin(a, b []byte) (inA, inB int) {
	a = a[:min(len(a), maxMargin)]
	i, j := ascii.Skip(a, 0, ascii.Blank), ascii.Skip(b, 0, ascii.Blank)
	if ascii.IsAt(a, i, ascii.Digit) && ascii.IsAt(b, j, ascii.Digit) {
		i, j = 0, 0
	} else if i != j || ascii.ByteAt(a, i) != ascii.ByteAt(b, j) || opensContent(a[i:]) {
		return 0, 0
	}
	isMarked := false
	for i < len(a) && j < len(b) {
		if a[i] == b[j] && ascii.Is(a[i], ascii.Letter) {
			i, j = i+1, j+1
			continue
		}
		c := a[i]
		if ascii.Is(c, ascii.Digit|ascii.Blank) {
			if endA, endB := numberEnd(a, i), numberEnd(b, j); endA > i && endB > j {
				i, j, isMarked = endA, endB, true
				continue
			}
		}
		isContext := c != b[j] && ascii.OneOf(c, ":-") && ascii.OneOf(b[j], ":-") && i > 0 // as grep shows it
		if c != b[j] && !isContext || ascii.Is(c, ascii.Quote) || ascii.OneOf(c, ",={<") || ascii.HasAt(a, i, "||") {
			break
		}
		i, j = i+1, j+1
		switch {
		case isContext || ascii.OneOf(c, ":|>#]") || ascii.HasAt(a, i-len("→"), "→") || ascii.HasAt(a, i-len("│"), "│"),
			c == '-' && (i == 1 || !ascii.IsAt(a, i, ascii.Alnum) || ascii.IsAt(a, i-2, ascii.Digit) && i == len(a)):
			inA, inB, isMarked = i, j, true
		case ascii.Is(c, ascii.Blank) && isMarked && !ascii.IsAt(a, i-2, ascii.Blank):
			if inA, inB = i, j; opensLabelledName(a, i) {
				return inA, inB
			}
		}
	}
	return inA, inB
}

// opensLabelledName keeps out of a margin the given name that some lines share, as in "name: Ada …".
func opensLabelledName(line []byte, at int) bool {
	return ascii.IsAt(line, at, ascii.Upper) && ascii.IsAt(line, at+1, ascii.Lower) &&
		ascii.HasAt(line, at-len(": "), ": ") && ascii.IsAt(line, at-len("e: "), ascii.Letter)
}

// opensContent recognises how a row, a record or a program's comment opens.
func opensContent(line []byte) bool {
	switch ascii.ByteAt(line, 0) {
	case '|', '<', '{', '(', '"', '*':
		return true
	}
	return ascii.HasAt(line, 0, "//") || ascii.HasAt(line, 0, "│")
}

// numberEnd passes over a number with the padding that aligns it, and returns at if there is none.
func numberEnd(line []byte, at int) int {
	start := at
	if at == 0 || !ascii.OneOf(line[at-1], ":|>\t") { // What follows a mark may be the line's own.
		for ascii.ByteAt(line, start) == ' ' && start-at < len("1234567") {
			start++
		}
	}
	end := ascii.SkipUpTo(line, start, ascii.Digit, len("1772000000000000000"))
	if end == start {
		return at
	}
	if bar := ascii.SkipUpTo(line, end, ascii.Blank, len("1234567")); ascii.ByteAt(line, bar) == '|' &&
		line[end] != '\t' {
		return bar
	}
	return end
}
