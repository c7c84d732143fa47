package layout

import (
	"bytes"

	"github.com/hushproc/hushproc/detectors/internal/ascii"
	"github.com/hushproc/hushproc/detectors/internal/finding"
	"github.com/hushproc/hushproc/detectors/internal/match"
	"github.com/hushproc/hushproc/detectors/internal/tagger"
	"github.com/hushproc/hushproc/detectors/internal/values/credential"
	"github.com/hushproc/hushproc/detectors/internal/values/date"
	"github.com/hushproc/hushproc/detectors/internal/values/network"
	"github.com/hushproc/hushproc/detectors/internal/values/person"
)

// The rows that are judged together, and the cells that a row may have.
const (
	maxExcerptRows  = 32
	minExcerptWidth = 2
	maxExcerptWidth = 64
)

// Excerpts reads rows that come without their header, as a diff or a file's tail shows them.
// Only a column of given names beside one of surnames speaks for itself there, or one of full names or mail addresses.
// It says that the rows are people, which lets the look of the other columns count.
type Excerpts struct {
	// cells holds the rows in hand, each width cells long.
	cells, line []extent
	width       int
	// nameAt is the second of the two columns of names, or 0 while none are known.
	nameAt int
	// columns gives the type of each other column, if it has one. It is empty until the run's first rows are used up.
	columns []*finding.TypeInfo
}

// Types are those that are switched on.
type Types = map[finding.Type]*finding.TypeInfo

var (
	passportShape  = match.MustShape(`[A-Z]{1,2}\d{7,8}`)
	barePhoneShape = match.MustShape(`[2-9]\d{2}[2-9]\d{6}|0\d{9,10}`)
	// Other dates of a person's record, such as the day of joining, are mostly later.
	birthYear = match.MustShape(`19\d\d|200[0-4]`)
)

func hasBirthYear(day []byte) bool {
	return birthYear.Longest(day, 0) > 0 || birthYear.Longest(day, max(0, len(day)-len("1984"))) > 0
}

// A look is what tells a column in rows of people.
type look struct {
	typ finding.Type
	// all must hold of every cell and most, unless nil, of half.
	all, most func(cell []byte) bool
	// needsNames is for the look of many an id, such as those of orders beside a customer's mail address.
	needsNames bool
}

var (
	mailLook = look{all: isMailAddress}
	looks    = []look{
		{"birth_date", date.Is, hasBirthYear, false},
		{password, mayBePassword, isStrongPassword, false},
		{"passport", func(cell []byte) bool { return passportShape.Longest(cell, 0) == len(cell) }, nil, true},
		{"phone", func(cell []byte) bool { return barePhoneShape.Longest(cell, 0) == len(cell) }, nil, true},
	}
)

func isMailAddress(cell []byte) bool {
	at := bytes.IndexByte(cell, '@')
	if at < 0 {
		return false
	}
	start, end, ok := network.FindEmail(cell, at)
	return ok && end-start == len(cell)
}

func mayBePassword(cell []byte) bool {
	isLocation := cell[0] == '/' || bytes.Contains(cell, []byte("://"))
	return ascii.ClassesIn(cell)&ascii.Blank == 0 && !isLocation && !isMailAddress(cell)
}

// isStrongPassword wants letters, digits and a mark that ids, handles, sums and versions do not have there.
func isStrongPassword(cell []byte) bool {
	const shortest = 8
	classes := ascii.ClassesIn(cell)
	return len(cell) >= shortest && classes&ascii.Lower != 0 && classes&ascii.Digit != 0 &&
		bytes.ContainsAny(cell[1:], "!#$%&*?@^~") && credential.IsWholePassword(cell)
}

// Read adds the people in each run of lines that have the same number of cells.
func (e *Excerpts) Read(text []byte, found *finding.List, types Types) {
	if bytes.IndexByte(text, '\n') < 0 {
		return
	}
	for at := 0; at < len(text); {
		var line extent
		line, at = lineAt(text, at)
		if e.cut(text, line); len(e.line) == 0 && e.width == 0 {
			continue
		}
		if len(e.line) != e.width {
			e.addPeople(text, found, types)
			e.width, e.nameAt, e.columns = len(e.line), 0, e.columns[:0]
		} else if len(e.cells) == maxExcerptRows*e.width {
			e.addPeople(text, found, types)
		}
		e.cells = append(e.cells, e.line...)
	}
	e.addPeople(text, found, types)
	e.width, e.nameAt, e.columns = 0, 0, e.columns[:0]
}

// cut leaves the line's cells in e.line, or none if it is no row.
func (e *Excerpts) cut(text []byte, line extent) {
	if e.line = e.line[:0]; line.isEmpty() {
		return
	}
	d, most := noDelimiter, 0
	for _, mark := range []byte(",;\t") {
		if n := bytes.Count(line.of(text), []byte{mark}); n > most {
			d, most = delimiterOpenedBy[mark], n
		}
	}
	if most+1 < minExcerptWidth || most+1 > maxExcerptWidth {
		return
	}
	if ascii.OneOf(text[line.start], "+-") { // a diff's margin
		line.start++
	}
	if e.line, _ = d.split(e.line, text[:line.end], line); isSpaced(text, d, e.line) {
		e.line = e.line[:0]
	}
}

// addPeople uses up the rows in hand.
func (e *Excerpts) addPeople(text []byte, found *finding.List, types Types) {
	for i := 1; e.nameAt == 0 && i < e.width && e.width > 2 && len(e.cells) > e.width; i++ {
		if e.holdNames(text, i-1, i) || e.holdNames(text, i, i-1) {
			e.nameAt = i
		}
	}
	// Only the first rows are asked, so that a header has the last word.
	if len(e.columns) == 0 {
		e.judgeColumns(text, types)
	}
	info := types[finding.PersonName]
	for at := e.nameAt; e.nameAt > 0 && at < len(e.cells); at += e.width {
		for _, cell := range e.cells[at-1 : at+1] {
			if !cell.isEmpty() && person.IsProperName(cell.of(text)) {
				found.Add(finding.Span{Start: cell.start, End: cell.end, Info: info}, finding.ByVagueLabel)
			}
		}
	}
	for column, info := range e.columns {
		for at := column; info != nil && at < len(e.cells); at += e.width {
			if cell := e.cells[at]; !cell.isEmpty() {
				found.Add(finding.Span{Start: cell.start, End: cell.end, Info: info}, finding.ByVagueLabel)
			}
		}
	}
	e.cells = e.cells[:0]
}

// judgeColumns gives each column of people's rows the type that it looks like, or nil.
func (e *Excerpts) judgeColumns(text []byte, types Types) {
	hasMail, hasNames, told := false, e.nameAt > 0, 0
	for column := range e.width {
		e.columns, hasMail = append(e.columns, nil), hasMail || e.has(text, column, &mailLook)
		hasNames = hasNames || e.holdFullNames(text, column)
	}
	for column := 0; column < e.width && (hasMail || hasNames); column++ {
		// Any word may be a password, and so could a heading, which has no digit.
		mayBeHeading := !hasMail && ascii.ClassesIn(e.cells[column].of(text))&ascii.Digit == 0
		for i := range looks {
			l := &looks[i]
			if (hasNames || !l.needsNames) && (l.typ != password || !mayBeHeading) && e.has(text, column, l) {
				e.columns[column] = types[l.typ]
				told++
				break
			}
		}
	}
	// Orders and films have a full name and a number or a date too, but seldom both.
	if !hasMail && e.nameAt == 0 && told < 2 {
		clear(e.columns)
	}
}

func (e *Excerpts) has(text []byte, column int, l *look) bool {
	filled, typical := 0, 0
	for at := column; at < len(e.cells); at += e.width {
		cell := e.cells[at].of(text)
		if len(cell) == 0 {
			continue
		}
		if filled++; !l.all(cell) {
			return false
		}
		if l.most == nil || l.most(cell) {
			typical++
		}
	}
	return filled > 0 && 2*typical >= filled
}

// holdNames wants listed names in half of the one column and a third of the other, as no list has them all.
// A word that repeats down a column is more likely a category, so it counts once.
func (e *Excerpts) holdNames(text []byte, given, family int) bool {
	count := func(column int, isListed func([]byte) bool) (n int) {
		var last []byte
		for at := column; at < len(e.cells); at += e.width {
			cell := e.cells[at].of(text)
			if len(cell) > len("CA") && ascii.Is(cell[0], ascii.Upper|ascii.Wide) && !bytes.Equal(cell, last) &&
				isListed(cell) {
				n, last = n+1, cell
			}
		}
		return n
	}
	rows, givens := len(e.cells)/e.width, count(given, tagger.IsGivenName)
	return givens > 1 && givens*2 >= rows && count(family, tagger.IsSurname)*3 >= rows
}

// holdFullNames wants listed names in a third of a column, and two at least, as some places bear one.
func (e *Excerpts) holdFullNames(text []byte, column int) bool {
	listed := 0
	for at := column; at < len(e.cells); at += e.width {
		cell := e.cells[at].of(text)
		if len(cell) > 0 && !person.IsFullName(cell) {
			return false
		}
		given, _, _ := bytes.Cut(cell, []byte(" "))
		if len(cell) > 0 && tagger.IsGivenName(given) && tagger.IsSurname(cell[bytes.LastIndexByte(cell, ' ')+1:]) {
			listed++
		}
	}
	return listed > 1 && 3*listed >= len(e.cells)/e.width
}
