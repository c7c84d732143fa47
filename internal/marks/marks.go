// Package marks notes which bytes of a text are dealt with, in an eighth of the text's size.
package marks

// Marks has a bit for each byte.
type Marks []uint64

// New returns the marks of a text of a length, with none set.
func New(length int) Marks { return make(Marks, length/64+1) }

// Set marks the bytes from start to end.
func (m Marks) Set(start, end int) {
	for ; start < end; start = start | 63 + 1 {
		m[start/64] |= bitsFrom(start, end)
	}
}

// All reports whether the bytes from start to end are all marked.
func (m Marks) All(start, end int) bool {
	for ; start < end; start = start | 63 + 1 {
		if bitsFrom(start, end)&^m[start/64] != 0 {
			return false
		}
	}
	return true
}

// bitsFrom returns those of a range that lie in its first word.
func bitsFrom(start, end int) uint64 { return (1<<min(end-start, 64) - 1) << (start % 64) }
