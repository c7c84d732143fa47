package ascii

// StartsValue reports that text[at] is not the tail of a longer id or number.
func StartsValue(text []byte, at int) bool {
	before := ByteAt(text, at-1)
	return StartsWord(text, at) &&
		(!Is(before, Dash|Underscore) || !IsAt(text, at-2, Alnum)) &&
		(before != '.' || !IsAt(text, at-2, Digit))
}

// EndsValue reports that no longer id or number goes on at text[end].
func EndsValue(text []byte, end int) bool {
	next := ByteAt(text, end)
	if Is(next, Alnum) {
		return !IsAt(text, end-1, Alnum)
	}
	return (!Is(next, Dash|Underscore) || !IsAt(text, end+1, Alnum)) && (next != '.' || !IsAt(text, end+1, Digit))
}

// IsAmount recognises digits with a decimal point.
func IsAmount(value []byte) bool {
	point := Skip(value, 0, Digit)
	return ByteAt(value, point) == '.' && Skip(value, point+1, Digit) == len(value)
}

// QuotedAt returns what stands between the quotes that open at text[at].
func QuotedAt(text []byte, at int) (start, end int, ok bool) {
	escaped := ByteAt(text, at) == '\\'
	if escaped || OneOf(ByteAt(text, at), "bur") { // \"x\" and Python's b'x'
		at++
	}
	if !IsAt(text, at, Quote) {
		return 0, 0, false
	}
	for i := at + 1; i < min(len(text), at+MaxQuoted) && !Is(text[i], LineBreak); i++ {
		switch {
		case text[i] == text[at] && i > at+1 && IsEscapedApostrophe(text, i):
			i++
		case text[i] == text[at] && !IsAt(text, i+1, Letter), escaped && text[i] == '\\' &&
			ByteAt(text, i+1) == text[at]:
			return at + 1, i, true
		case text[i] == text[at] && (text[i] != '\'' || !Is(text[i-1], Letter)): // but O'Brien
			return 0, 0, false
		case text[i] == '\\':
			i++
		}
	}
	return 0, 0, false
}

// IsEscapedApostrophe recognises how SQL, YAML and programs write that of O'Brien between single quotes.
func IsEscapedApostrophe(text []byte, at int) bool {
	return ByteAt(text, at+1) == '\'' && OneOf(text[at], `'\`) && IsAt(text, at+2, Alnum|Wide)
}

// These bound how far a reader looks, which keeps its work linear.
const (
	// MaxPadding is the most blanks between a label and its value.
	MaxPadding = 24
	// MaxNameLength is the longest field name or label.
	MaxNameLength = 64
	// MaxQuoted is the longest value between quotes.
	MaxQuoted = 8 << 10
	// LongRun is the length from which a run is read only once, so that a repeated
	// trigger such as "eyJ-eyJ-" cannot make the work quadratic.
	LongRun = 56
)

// SkipPadding passes over the equals signs that end base64.
func SkipPadding(text []byte, at int) int {
	for range 2 {
		if ByteAt(text, at) == '=' {
			at++
		}
	}
	return at
}
