package guard

import (
	"bytes"
	"unicode"
)

// A quoteTracker follows the quoting of a shell command or an SQL statement,
// from left to right. Where the two could disagree, nothing counts as quoted.
type quoteTracker struct {
	text []byte
	at   int
	// open is the quote that is open at that offset, or 0.
	open    byte
	unclear bool
	// closer is where the open single quote ends, once that was looked for.
	closer int
}

// encloses reports whether a part lies between single quotes. Parts must come in order.
func (q *quoteTracker) encloses(part span) bool {
	for ; q.at < part.start; q.at++ {
		switch c := q.text[q.at]; {
		case c == '\\' && q.open == '\'':
			// MySQL and $'…' read an escape here; sh and standard SQL do not.
			q.unclear = q.unclear || q.at+1 == part.start || q.text[q.at+1] == '\'' || q.text[q.at+1] == '\\'
		case c == '\\':
			q.at++
		case c == q.open:
			q.open = 0
		case q.open == 0 && (c == '\'' || c == '"' || c == '`'):
			q.open = c
		case q.open == 0:
			// A quote in a comment or a here-document quotes nothing.
			rest := q.text[q.at:]
			q.unclear = q.unclear || c == '#' || bytes.HasPrefix(rest, []byte("<<")) ||
				bytes.HasPrefix(rest, []byte("/*")) || bytes.HasPrefix(rest, []byte("-- "))
		}
	}
	if q.open != '\'' || q.unclear {
		return false
	}
	if q.closer < part.end {
		next := bytes.IndexByte(q.text[part.end:], '\'')
		q.closer, q.unclear = part.end+next, next < 0
	}
	return !q.unclear
}

// staysQuoted reports whether nothing in a value could end single quotes.
func staysQuoted(value []byte) bool {
	return !bytes.ContainsFunc(value, func(r rune) bool {
		// PowerShell takes typographic quotes for plain ones.
		return r == '\'' || r == '\\' || r >= '‘' && r <= '‛' || unicode.IsControl(r)
	})
}
