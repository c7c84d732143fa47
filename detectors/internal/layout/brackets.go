package layout

import (
	"bytes"
	"slices"

	"github.com/hushproc/hushproc/detectors/internal/ascii"
	"github.com/hushproc/hushproc/detectors/internal/language"
)

// Brackets reads JSON and what resembles it, wherever it stands in a text: reprs, literals, rows as lists.
// It is no parser. It follows brackets, names and strings, passes over whatever else there is, and keeps
// what it has read when the text stops short.
type Brackets struct {
	tree tree
	grid grid
	// levels has an entry for each open bracket, and cells holds the elements of all of them.
	levels []level
	cells  []extent
	// readTo is where the last structure ended, and rowEnd where the last header or row did.
	readTo, rowEnd int
	// hasLateHeader says that a structure names its columns after its rows, and so has to be read again.
	hadRows, hasLateHeader bool
}

type level struct {
	opener byte
	// isCall is set for the arguments of a call or an index, which are not the value of the name before it.
	isCall   bool
	hasNames bool
	// firstCell is where the level's elements start among the cells.
	firstCell int
	// name waits for its value. taken is set once the entry has one, and start is where that opens.
	name  extent
	taken bool
	start int
}

const (
	// maxStrayWords is how much that is neither name nor value ends a structure.
	maxStrayWords = 16
	maxListCells  = 1024
	// rowReach is how far apart two rows of one table may be.
	rowReach = 256
)

func (b *Brackets) finish() {
	b.grid.reset()
	b.readTo, b.rowEnd = 0, 0
}

// AtOpener reads the structure that opens at text[at], if one does.
func (b *Brackets) AtOpener(text []byte, at int) {
	if at < b.readTo {
		return
	}
	isInCell := ascii.HasAt(text, at, `{""`) && ascii.IsAt(text, at+len(`{""`), ascii.Letter)
	if ascii.HasAt(text, at+1, `\"`) || isInCell { // JSON that was quoted once more
		line, _ := lineAt(text, at)
		b.readTo = line.end
		b.tree.record.unescape(text, line.start, line.end, nil)
		return
	}
	if !b.opensData(text, at) {
		return
	}
	b.hadRows, b.hasLateHeader = false, false
	if b.readStructure(text, at); b.hasLateHeader {
		b.rowEnd = at
		b.readStructure(text, at)
	}
}

func (b *Brackets) readStructure(text []byte, at int) {
	name, isCall := nameBefore(text, at)
	b.enter(text, at, name, isCall)
	for at, strays := at+1, 0; ; {
		var isStray bool
		if at == len(text) || strays > maxStrayWords {
			for len(b.levels) > 0 {
				b.leave(text, at)
			}
		} else if at, isStray = b.step(text, at); isStray {
			strays++
		} else if len(b.levels) > 0 && !b.level().name.isEmpty() {
			strays = 0
		}
		if len(b.levels) == 0 {
			b.readTo = at
			b.tree.finish(text)
			return
		}
	}
}

// AtEscapedBreak looks at a written-out \n, which may end the header of a table that was printed as a string.
func (b *Brackets) AtEscapedBreak(text []byte, at int) {
	const longestHeader = 512
	if at < b.readTo {
		return
	}
	if ascii.HasAt(text, at-len(`\r`), `\r`) {
		at -= len(`\r`)
	}
	start := at
	for start > max(0, at-longestHeader) && !ascii.Is(text[start-1], ascii.LineBreak|ascii.Quote) &&
		!ascii.HasAt(text, start-len(`\n`), `\n`) {
		start--
	}
	header := text[start:at]
	isCut := bytes.ContainsAny(header, ",;|") &&
		mayHoldHeading(b.grid.labels.names, text, extent{start, at}, extent{}, true)
	if isCut || bytes.Contains(header, []byte(`\t`)) && ascii.IsAt(header, 0, ascii.Letter) {
		b.readTo, _ = ascii.LineEnd(text, at)
		b.tree.record.unescape(text, start, b.readTo, nil)
	}
}

// opensData tells data from the brackets of sentences and statements, by what comes first.
func (b *Brackets) opensData(text []byte, at int) bool {
	first := ascii.SkipUpTo(text, at+1, ascii.Blank, ascii.MaxPadding)
	if ascii.IsAt(text, first, ascii.LineBreak) {
		next := text[first:min(len(text), first+maxHeading)]
		line, _ := lineAt(next, ascii.Skip(next, 0, ascii.LineBreak))
		return text[at] != '{' && bytes.ContainsAny(line.of(next), `"'{[`) || holdsName(line.of(next))
	}
	word := ascii.SkipUpTo(text, first, ascii.Identifier, ascii.MaxNameLength)
	after := ascii.ByteAt(text, ascii.SkipUpTo(text, word, ascii.Blank, 1))
	switch {
	case word == first:
		return ascii.OneOf(after, `"'{[(:`)
	case text[at] == '{':
		return ascii.OneOf(after, `:='`)
	}
	couldBeRow := after == ',' && at-b.rowEnd < rowReach && (b.grid.current.isSet() || b.grid.candidate.isSet())
	opensWithBlank := text[at] == '[' && after == ',' && language.IsAbsent(text[first:word])
	return after == '=' || after == '\'' || couldBeRow || opensWithBlank
}

func holdsName(line []byte) bool {
	at := bytes.LastIndexAny(line, ":=")
	return at > 0 && !ascii.HasAt(line, at-1, ":=") && !ascii.HasAt(line, at-1, "==") && !ascii.HasAt(line, at-1, "!=")
}

// nameBefore returns the label of the bracket at text[at], as in `"passport": {` and `Passport(`.
func nameBefore(text []byte, at int) (name extent, isCall bool) {
	if callee := ascii.SkipBack(text, at, ascii.Identifier, ascii.MaxNameLength); callee < at {
		return extent{callee, at}, true
	}
	end := ascii.SkipBack(text, at, ascii.Blank, ascii.MaxPadding)
	if ascii.HasAt(text, end-2, "=>") || ascii.HasAt(text, end-2, ":=") {
		end--
	}
	if !ascii.OneOf(ascii.ByteAt(text, end-1), ":=") {
		return extent{}, ascii.OneOf(ascii.ByteAt(text, at-1), ")]")
	}
	end = ascii.SkipBack(text, ascii.SkipBack(text, end-1, ascii.Blank, ascii.MaxPadding), ascii.Quote, 1)
	return extent{ascii.SkipBack(text, end, ascii.Base64URL|ascii.Wide, ascii.MaxNameLength), end}, false
}

func (b *Brackets) level() *level { return &b.levels[len(b.levels)-1] }

// step reads one token, and reports whether it had no place in the structure.
func (b *Brackets) step(text []byte, at int) (next int, isStray bool) {
	switch c, l := text[at], b.level(); c {
	case ' ', '\t':
		return ascii.Skip(text, at, ascii.Blank), false
	case '\r', '\n':
		if l.taken && l.hasNames {
			l.taken = false
		}
		return at + 1, false
	case ',', ';':
		if !l.taken {
			b.addCell(extent{at, at})
		}
		l.name, l.taken = extent{}, false
		return at + 1, c == ';'
	case '{', '[', '(':
		b.enter(text, at, l.name, l.taken)
		return at + 1, false
	case '}', ']', ')':
		b.leave(text, at+1)
		return at + 1, false
	case '"', '\'':
		return b.readString(text, at)
	}
	return b.readWords(text, at)
}

func (b *Brackets) enter(text []byte, at int, name extent, isCall bool) {
	if len(b.levels) == maxTreeDepth { // The innermost level makes room, which costs one name.
		b.leave(text, at)
	}
	if len(b.levels) > 0 && !b.level().taken {
		b.level().start = at
	}
	b.tree.enter(name)
	b.levels = append(b.levels, level{opener: text[at], isCall: isCall, firstCell: len(b.cells)})
}

// leave closes the innermost bracket, which ends at text[end].
func (b *Brackets) leave(text []byte, end int) {
	l := *b.level()
	cells := b.cells[l.firstCell:]
	cell, isColumn := b.columnName(text)
	if !l.hasNames && (!l.isCall || l.opener == '(' &&
		ascii.Is(ascii.ByteAt(text, b.tree.top().name.start), ascii.Upper)) {
		b.readList(text, cells, l.opener, end)
	}
	b.tree.leave(text)
	b.cells, b.levels = b.cells[:l.firstCell], b.levels[:len(b.levels)-1]
	if len(b.levels) == 0 || b.level().taken {
		return
	}
	if !isColumn && l.isCall { // datetime.date(1984, 3, 17)
		cell = extent{b.level().start, end}
	}
	b.addCell(cell)
	b.level().name, b.level().taken = extent{}, true
}

var columnLists = ascii.NewWordSet(`columns column_names columnnames headers header fields cols`)

// columnName returns the heading, if the innermost record describes a column: "columns": [{"name": "ssn"}].
func (b *Brackets) columnName(text []byte) (heading extent, ok bool) {
	t := &b.tree
	record := t.open[len(t.open)-1]
	if list := t.nodes[record].parent; list < 0 || !columnLists.Has(t.nodes[list].name.of(text)) {
		return extent{}, false
	}
	for _, n := range t.nodes[record+1 : min(len(t.nodes), int(record)+maxMembers)] {
		if n.parent == record && string(n.name.of(text)) == "name" {
			return n.value, true
		}
	}
	return extent{}, false
}

func (b *Brackets) addCell(cell extent) {
	if l := b.level(); !l.hasNames && len(b.cells)-l.firstCell < maxListCells {
		b.cells = append(b.cells, cell)
	}
}

// readList takes a list as a row, or as the header of the lists after it.
func (b *Brackets) readList(text []byte, cells []extent, opener byte, end int) {
	filled := slices.IndexFunc(cells, func(cell extent) bool { return !cell.isEmpty() })
	if filled < 0 {
		return
	}
	g, hadRows := &b.grid, b.hadRows
	b.hadRows = true
	if cells[filled].start-b.rowEnd > rowReach {
		g.candidate.clear()
		if g.current.trust < anyValue {
			g.current.clear()
		}
	}
	isNear := cells[filled].start-b.rowEnd <= rowReach
	found := g.read(text, func(h *header) row {
		if len(cells) != len(h.columns) && (!isNear || h.trust < anyValue || len(cells) == 1 && end < len(text)) {
			return row{}
		}
		b.rowEnd = end
		return row{cells: cells}
	})
	isOddHeading := func(cell extent) bool {
		isYearOrBlank := ascii.Only(cell.of(text), ascii.Digit) || language.IsAbsent(cell.of(text))
		return !ascii.IsAt(text, cell.start-1, ascii.Quote) && (cell.isEmpty() || !isYearOrBlank || len(cells) == 2)
	}
	if found && len(g.hits) > 1 || slices.ContainsFunc(cells, isOddHeading) ||
		!g.draftHeader(text, cells, noPlainWords) {
		return
	}
	couldBePair := len(cells) == 2 && opener == '[' && g.draft.labelled == 1
	if couldBePair && g.readCell(text, g.draft.columns[0].Meaning, 0, digitsOnly, cells[1]) {
		return
	}
	// Under a name of its own, such as "enum", a list of labels is seldom a header.
	name := b.tree.top().name.of(text)
	if g.draft.labelled > 1 && len(cells) > 2 && ascii.Only(name, ascii.Digit) || columnLists.Has(name) {
		g.draft.trust = anyValue
	}
	g.propose()
	b.rowEnd, b.hasLateHeader = end, b.hasLateHeader || hadRows && columnLists.Has(name)
}

// readString reads the string that opens at text[at], as a name or a value.
func (b *Brackets) readString(text []byte, at int) (next int, isStray bool) {
	value, f := stringAt(text, at)
	if f.isBare {
		return value.end, b.take(text, value, f)
	}
	if after, ok := skipSeparator(text, value.end+1); ok {
		b.level().setName(value)
		return after, false
	}
	return value.end + 1, b.take(text, value, f)
}

// stringAt returns the content of a string. One that is cut short is bare, and ends with its line.
func stringAt(text []byte, at int) (value extent, f form) {
	f = delimited
	for i := at + 1; i < len(text); i++ {
		switch c := text[i]; {
		case c == text[at] && i > at+1 && ascii.IsEscapedApostrophe(text, i):
			i++
		case c == text[at] && (c == '"' || !ascii.IsAt(text, i+1, ascii.Letter)): // but O'Brien
			return extent{at + 1, i}, f
		case c == '\\' && !ascii.IsAt(text, i+1, ascii.LineBreak):
			f.isNested = true
			i++
		case (c == '"' || c == '\'') && ascii.OneOf(text[i-1], "{[("):
			f.isNested = true
		case c <= '\r' && ascii.Is(c, ascii.LineBreak):
			// A name that holds a line break is printed as it is by tools that do not escape.
			rest := ascii.SkipUpTo(text, i, ascii.Letter|ascii.Wide|ascii.Space|ascii.Dash, ascii.MaxNameLength)
			if ascii.ByteAt(text, rest) == text[at] && ascii.IsAt(text, rest-1, ascii.Letter|ascii.Wide) {
				return extent{at + 1, rest}, f
			}
			f.isBare = true
			return extent{at + 1, i}, f
		}
	}
	f.isBare = true
	return extent{at + 1, len(text)}, f
}

// skipSeparator passes over the :, = or => that makes a name of what ends at text[at].
func skipSeparator(text []byte, at int) (after int, ok bool) {
	at = ascii.SkipUpTo(text, at, ascii.Blank, ascii.MaxPadding)
	switch c, next := ascii.ByteAt(text, at), ascii.ByteAt(text, at+1); {
	case c == '=' && next == '>':
		return at + 2, true
	case c == ':' || c == '=':
		return at + 1, next != '=' && next != c
	}
	return at, false
}

func (l *level) setName(name extent) { l.name, l.taken, l.hasNames = name, false, true }

// take adds a value, unless its entry has one already.
func (b *Brackets) take(text []byte, value extent, f form) (isStray bool) {
	l := b.level()
	if l.taken {
		return true
	}
	if !l.name.isEmpty() || !l.isCall && !l.hasNames && !f.isBare {
		if l.name.isEmpty() && l.opener != '[' {
			f.trust = digitsOnly
		}
		b.tree.add(text, l.name, value, f)
	}
	b.addCell(value)
	l.name, l.taken = extent{}, true
	return false
}

// endsWords holds the bytes that end a name or a value that has no quotes.
var endsWords = func() (ends [256]bool) {
	for _, c := range []byte("{}[](),;:=\"'\r\n") {
		ends[c] = true
	}
	return ends
}()

// readWords reads what has no quotes: a name, a number, NaN, the name of a class.
func (b *Brackets) readWords(text []byte, at int) (next int, isStray bool) {
	const longestPrefix = len("rb")
	l, end := b.level(), at+1
	for ; end < len(text); end++ {
		c := text[end]
		isInValue := (c == ':' || c == '=') && !l.name.isEmpty()
		isApostrophe := c == '\'' && end-at > longestPrefix && ascii.Is(text[end-1], ascii.Letter)
		if endsWords[c] && !isInValue && !isApostrophe {
			break
		}
	}
	words, c := extent{at, end}.trimmed(text), ascii.ByteAt(text, end)
	if after, ok := skipSeparator(text, end); ok {
		l.setName(extent{max(at, ascii.SkipBack(text, words.end, ascii.Base64URL|ascii.Wide, ascii.MaxNameLength)),
			words.end})
		return after, ascii.Count(words.of(text), ascii.Blank) > 0
	}
	switch {
	case ascii.OneOf(c, `"'`) && words.end == end && end-at <= longestPrefix: // b'…'
		return end, false
	case ascii.OneOf(c, "([{") && words.end == end:
		name := l.name
		if name.isEmpty() || c == '[' {
			name = extent{max(at, ascii.SkipBack(text, end, ascii.Identifier, ascii.MaxNameLength)), end}
		}
		b.enter(text, end, name, true)
		if outer := len(b.levels) - 2; outer >= 0 {
			b.levels[outer].start = at
		}
		return end + 1, false
	}
	return end, b.take(text, words, bare) || ascii.Count(words.of(text), ascii.Blank) > 0
}
