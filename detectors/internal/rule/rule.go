// Package rule is what a pack is written in: a [Rule] finds one type, by formats and by labels.
package rule

import (
	"github.com/hushproc/hushproc/detectors/internal/ascii"
	"github.com/hushproc/hushproc/detectors/internal/finding"
	"github.com/hushproc/hushproc/detectors/internal/match"
)

// A Rule says how one pack finds one type.
type Rule struct {
	Info    finding.TypeInfo
	Formats []Format
	Labels  []Label
	// About describes the rule for `hushproc check --types`.
	About string

	// Finds marks each span «so». An example that opens with { is a JSON
	// document. ‹b62 36› stands for random characters, so that no credential
	// is written here.
	Finds, Ignores []string
}

// A Format is a value that is recognised by its look alone.
type Format struct {
	// Shape is the look. Where there is none, find does the work.
	Shape string
	Find  Finder
	// Triggers are where to try, offset bytes into the value. Most shapes spell out their own.
	Triggers []string
	Offset   int

	Valid Check
	// Genuine is a vendor's checksum. A token that passes it is never taken for a sample.
	Genuine Check
	// UnlessOpaque formats give way when their label says "order", "version" or the like.
	UnlessOpaque bool
	// UnlessMessageID formats give way under a mail header such as Message-ID.
	UnlessMessageID bool
}

// A Finder looks for a value around the trigger at text[at]. When there is
// none, end may tell how far it read.
type Finder func(text []byte, at int) (start, end int, ok bool)

// A Reader returns the end of the value that starts at text[at], or 0.
type Reader func(text []byte, at int) int

// A Label is a value that is recognised by what announces it. The words that
// do so are in each language's labels.yaml, under the label's key.
type Label struct {
	// Role tells a type's labels apart. It is empty for the main one, to which an operator may add names.
	Role string
	// Loose lets any few words stand between a cue and a value that is hard to mistake.
	Loose bool

	// Read finds where the value ends in running text.
	Read Reader
	// Whole judges a value that has its own delimiters. Without it, read does.
	Whole Check
	// AmongOthers, if set, judges a cell that Whole rejects, in a column that has proved to hold such values.
	AmongOthers Check
	// More reads the further values of a list, such as "E11.9, I10".
	More Reader

	// The record must give one of the hints in needs, and none in unless.
	Needs, Unless Hint
	// Fits weighs the value against all of the record's hints.
	Fits func(value []byte, record Hint) bool
	// Vague labels leave the naming of a value to any format that knows it.
	Vague bool

	Info *finding.TypeInfo
}

// Shaped reads a value of the given shape that passes every check.
func Shaped(expr string, checks ...Check) Reader {
	s := match.MustShape(expr)
	return func(text []byte, at int) int {
		end := s.Longest(text, at)
		if end == 0 || !ascii.EndsValue(text, end) {
			return 0
		}
		for _, valid := range checks {
			if !valid(text[at:end]) {
				return 0
			}
		}
		return end
	}
}

// From makes a finder of a reader, for values that begin at their trigger.
func From(read Reader) Finder {
	return func(text []byte, at int) (start, end int, ok bool) {
		if !ascii.StartsValue(text, at) {
			return 0, 0, false
		}
		end = read(text, at)
		return at, end, end > 0
	}
}

// Digits accepts values that hold between least and most digits.
func Digits(least, most int) Check {
	return func(value []byte) bool {
		n := ascii.Count(value, ascii.Digit)
		return least <= n && n <= most
	}
}

// Key returns the label's key in labels.yaml: "phone", or with a role "phone.weak".
func (l *Label) Key(of finding.Type) string {
	if l.Role == "" {
		return string(of)
	}
	return string(of) + "." + l.Role
}

// A Check accepts or rejects a whole value.
type Check func(value []byte) bool

// Delimited reads the value that fills text[start:end], or at least opens it.
func (l *Label) Delimited(text []byte, start, end int) (valueStart, valueEnd int) {
	start = ascii.Skip(text[:end], start, ascii.Space)
	end = ascii.SkipBack(text, end, ascii.Space, end-start)
	switch {
	case start == end:
		return 0, 0
	case end-start > len("12345.0") && ascii.HasAt(text, end-len(".0"), ".0") && ascii.IsAmount(text[start:end]):
		// A data frame writes a column of numbers so, once a cell of it is empty.
		if _, whole := l.Delimited(text, start, end-len(".0")); whole > 0 {
			return start, end
		}
	case l.Whole == nil:
		return start, l.Read(text[:end], start)
	case l.Whole(text[start:end]):
		return start, end
	}
	return 0, 0
}

// Asks reports whether the label needs to know about the record.
func (l *Label) Asks() bool { return l.Needs|l.Unless != 0 || l.Fits != nil }

// Allows reports whether the value is the label's in a record with these hints.
func (l *Label) Allows(value []byte, record Hint) bool {
	return record&l.Unless == 0 && (l.Needs == 0 || record&l.Needs != 0) && (l.Fits == nil || l.Fits(value, record))
}

// Also adds a format, and values that it finds whole.
func (r Rule) Also(f Format, finds ...string) Rule {
	r.Formats = append(r.Formats, f)
	for _, example := range finds {
		r.Finds = append(r.Finds, "«"+example+"»")
	}
	return r
}

// Not adds examples that the rule must leave alone.
func (r Rule) Not(ignores ...string) Rule {
	r.Ignores = append(r.Ignores, ignores...)
	return r
}

// OnlyIf narrows the format that was added last.
func (r Rule) OnlyIf(valid Check) Rule {
	r.Formats[len(r.Formats)-1].Valid = valid
	return r
}
