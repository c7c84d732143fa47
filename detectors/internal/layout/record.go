package layout

import (
	"github.com/hushproc/hushproc/detectors/internal/ascii"
	"github.com/hushproc/hushproc/detectors/internal/field"
	"github.com/hushproc/hushproc/detectors/internal/match"
	"github.com/hushproc/hushproc/detectors/internal/rule"
)

// An Unescape adds the findings in the string text[start:end] as it reads once its escapes are undone.
type Unescape func(text []byte, start, end int, place Place)

// Record reads a value by the names around it in a document.
type Record struct {
	labels   *Labels
	unescape Unescape
	// messageIDEnd is the end of the last id of a message in the text.
	messageIDEnd int
	unwrapped    unwrappedPlace
	// Place is that of the text in hand, or nil.
	Place Place
}

// ReadField applies the names around the text to the whole of it.
func (r *Record) ReadField(text []byte) { r.read(r.Place, text, extent{0, len(text)}, delimited) }

func (r *Record) read(place Place, text []byte, value extent, written form) {
	if written.isNested {
		r.unescape(text, value.start, value.end, place)
	}
	name := place.Name(0)
	if levels := wrapping(place, name); levels > 0 {
		r.unwrapped = unwrappedPlace{place, levels}
		place = &r.unwrapped
		name = place.Name(0)
	}
	around := surroundings{r.labels.names, place}
	if f := &around.names.LookUp(name).Meaning; f.Labels != nil || f.Hints&rule.ValueHolder != 0 {
		if r.readNamed(around, *f, text, value, written) {
			return
		}
	} else if ascii.IsAt(name, 0, ascii.Digit) && ascii.Only(name, ascii.Digit) { // a column, by row: {"dob": {"0": …}}
		if r.readAs(around, around.names.LookUp(place.Name(1)).Meaning, 1, text, value, written) {
			return
		}
	}
	parent := place.Name(1)
	if f := around.secretsIn(parent); f != nil {
		r.readAmongSecrets(around, *f, text, value)
	} else if f = around.secretsIn(place.Name(2)); f != nil && f.Labels[0].Info.Type == password &&
		isStrongPassword(value.of(text)) {
		r.readAmongSecrets(around, *f, text, value)
	}
	if isSecretData(parent) && (around.isInKubernetesSecret() || around.isInVaultSecret()) {
		r.readAs(around, around.declaredSecret(), 0, text, value, delimited)
	}
}

var opensWithDay = match.MustShape(`\d{4}-\d\d-\d\d`)

// readAmongSecrets reads an entry of a map such as "passwords", whose own name only says whose it is.
// Such a map may also hold settings and messages, so the value has to speak for itself.
func (r *Record) readAmongSecrets(around surroundings, f field.Meaning, text []byte, value extent) {
	if opensWithDay.Longest(text, value.start) > 0 ||
		around.names.LookUp(around.place.Name(0)).Meaning.Hints&(rule.Opaque|rule.NameHolder|rule.SuffixWord) != 0 {
		return
	}
	switch isPassword := f.Labels[0].Info.Type == password; {
	case isPassword && isStrongPassword(value.of(text)):
		r.readAs(around, f, 1, text, value, delimited)
	case around.isListed(): // In a list, such as that of a user's keys, the fields only describe a secret.
	case isPassword || looksRandom(value.of(text)) || isLongHex(value.of(text)):
		r.readAs(around, f, 1, text, value, form{trust: noPlainWords})
	}
}

func (r *Record) readNamed(around surroundings, f field.Meaning, text []byte, value extent, written form) bool {
	if f.Hints&rule.ValueHolder != 0 {
		carried, up := around.carried(value.of(text))
		if r.readAs(around, carried, up, text, value, written) ||
			around.flagsSecret() && r.readAs(around, around.declaredSecret(), 0, text, value, delimited) {
			return true
		}
	}
	return r.readAs(around, f, 0, text, value, written)
}

// readAs reports whether the value is what f, the meaning of field up, announces.
func (r *Record) readAs(around surroundings, f field.Meaning, up int, text []byte, value extent, written form) bool {
	for _, l := range f.Labels {
		start, end := value.start, 0
		if !written.isBare {
			start, end = l.Delimited(text, value.start, value.end)
		} else if l.Read != nil {
			end = l.Read(text[:value.end], start)
		}
		if end == 0 || !written.trust.admits(l, text[start:end]) || r.labels.isCaption(l, text[start:end]) {
			continue
		}
		if l.Asks() {
			if record := f.Qualifier | around.recordHints(l, up); !l.Allows(text[start:end], record) {
				r.noteNestedThing(around, l, record, extent{start, end})
				continue
			}
		}
		r.labels.addLabelled(l, start, end)
		r.labels.readMore(l, text[:value.end], end)
		return true
	}
	return false
}

// SaidToBeOpaque reports whether the words before text[at], or failing those
// the field's name, call the value an id, a version or the like.
func (r *Record) SaidToBeOpaque(text []byte, at int) bool {
	end := ascii.SkipBack(text, at, ascii.Blank|ascii.Quote|ascii.Symbol, 6)
	if ascii.HasAt(text, end-len(" at"), " at") { // the word, not the end of created_at
		return false
	}
	var f field.Meaning
	if end > 0 {
		f = r.labels.names.Classify(text[:end])
	} else if r.Place != nil {
		f = r.labels.names.LookUp(r.Place.Name(0)).Meaning
	}
	return f.Hints&rule.Opaque != 0 && f.Labels == nil
}

// Place tells where a value stands in a document.
type Place interface {
	// Name returns the name of the value's own field for 0, that of the record
	// holding it for 1, and so on. An array element takes its array's name.
	// It returns nil past the top.
	Name(up int) []byte
	// Member returns member i of the record that holds the field Name(up).
	// text is nil unless the member is a string, a number or a boolean. Scanners
	// count i up from 0, and keep neither slice past the next call.
	Member(up, i int) (name, text []byte, ok bool)
}
