package inspect

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/hushproc/hushproc/detectors"
	"github.com/hushproc/hushproc/internal/jsonedit"
)

// A search gathers the findings of one message, in the order of its values.
type search struct {
	flood    *Flood
	harmless *harmless
	err      error

	// taken counts the values.
	taken int32
	// found are yet to be decided. They become the plan's list.
	found []Decision
	// settled is what the flood has taken in prose.
	settled settled
	// kept holds the values that outlast their batch. Those that were dropped are free for others.
	kept []Value
	free []*Value
	// prose may repeat a name that a field gives away, before or after that field.
	prose   []*Value
	repeats detectors.Repeats
	// weighs is set for a huge message. foundSize and proseSize are then the bytes that those lists keep alive.
	weighs               bool
	foundSize, proseSize int
	cover                Cover
}

func (s *search) reset() {
	s.forgetProse()
	s.foundSize, s.free = 0, nil
	s.flood, s.err, s.taken, s.kept, s.found = nil, nil, 0, emptied(s.kept), emptied(s.found)
}

// forgetProse lets go of all that a plan does not point to.
func (s *search) forgetProse() {
	s.repeats.Reset()
	s.settled, s.proseSize = nil, 0
	s.prose, s.cover = emptied(s.prose), emptied(s.cover)
}

func (s *search) fail(err error) { s.err = cmp.Or(s.err, err) }

// take takes a batch that has been searched.
func (s *search) take(b *batch) {
	s.fail(b.err)
	for v, own := range b.byValue {
		if v.order, s.taken = s.taken, s.taken+1; len(own) == 0 && b.err == nil {
			s.harmless.note(v)
		}
		if mayRepeat(v, own) {
			v = s.keep(v)
			s.prose, s.proseSize = append(s.prose, v), s.proseSize+s.weigh(v, proseScale)
			s.add(own, v)
		} else if len(own) > 0 {
			s.add(own, nil)
		}
	}
	if max(len(s.prose), s.proseSize/usualSize) > maxProse {
		s.dropProse()
	}
}

// usualSize is how many bytes count as one value toward the limits, where values lie deep or each in a document.
const usualSize = 512

const proseScale, foundScale jsonedit.Scale = 1, 2

func (s *search) weigh(v *Value, scale jsonedit.Scale) int {
	if !s.weighs {
		return 0
	}
	return v.JSON.Weigh(&v.Place, scale)
}

func (s *search) held() int { return max(len(s.found), s.foundSize/usualSize) }

// dropProse lets go of the strings that have waited, once they have been searched for what is known so far.
func (s *search) dropProse() {
	s.addRepeats()
	for _, v := range s.prose {
		if !v.hasFindings {
			v.JSON.Drop()
			*v, s.free = Value{}, append(s.free, v)
		}
	}
	s.prose, s.settled, s.proseSize = emptied(s.prose), nil, 0
}

// maxProse bounds the strings that wait for the names which later fields may give away.
const maxProse = 100_000

func compareFindings(a, b Finding) int {
	return cmp.Or(int(a.Value.order-b.Value.order), int(a.Source)-int(b.Source), a.Start-b.Start)
}

// countIn counts the findings at the start of a list that are in one value.
func countIn(found []Finding, v *Value) (count int) {
	for count < len(found) && found[count].Value == v {
		count++
	}
	return count
}

func (s *search) keep(v *Value) *Value {
	v.JSON.Keep()
	if last := len(s.free) - 1; last >= 0 {
		kept := s.free[last]
		*kept, s.free = *v, s.free[:last]
		return kept
	}
	if len(s.kept) == cap(s.kept) {
		// Findings point into a full chunk, so it is never copied.
		s.kept = make([]Value, 0, min(max(2*cap(s.kept), 16), 8192))
	}
	s.kept = append(s.kept, *v)
	return &s.kept[len(s.kept)-1]
}

// hold notes that a kept value has a finding, and so stays to the end.
func (s *search) hold(v *Value) {
	if !v.hasFindings {
		v.hasFindings, s.foundSize = true, s.foundSize+s.weigh(v, foundScale)
	}
}

// add takes one value's findings, but for those that earlier sources cover. kept is nil unless the value is.
func (s *search) add(own []Finding, kept *Value) {
	first := len(s.found)
	s.cover = s.cover[:0]
	for i := range own {
		f := &own[i]
		if i > 0 && f.Source != own[i-1].Source {
			s.coverValues(s.found[first:])
		}
		if f.many == nil {
			kept = s.addOne(f, kept)
		} else {
			kept = s.addMany(f, kept)
		}
	}
}

func (s *search) addMany(all *Finding, kept *Value) *Value {
	for f := range all.many(all.Value) {
		kept = s.addOne(f, kept)
	}
	return kept
}

// addOne returns the finding's value if that has been kept by now.
func (s *search) addOne(f *Finding, kept *Value) *Value {
	if len(s.cover) > 0 && s.cover.Covers(f.Value.Text, f.Span) {
		return kept
	}
	if f.Recurs {
		s.repeats.Add(f.Info, f.Text())
	}
	if s.isFlooded(f, s.held(), kept != nil) {
		return kept
	}
	if kept == nil {
		kept = s.keep(f.Value)
	}
	s.hold(kept)
	s.makeRoom(1)
	added := &s.found[len(s.found)-1]
	added.Finding = *f
	added.Value = kept
	return kept
}

// makeRoom lengthens the list of findings. That of a huge message goes straight to its limit, which leaves no garbage.
func (s *search) makeRoom(more int) {
	const long = 8 << 10
	count := len(s.found) + more
	if count > cap(s.found) && count > long && s.weighs && s.flood != nil {
		s.found = slices.Grow(s.found, min(s.flood.Limit, 8*count)-min(len(s.found), s.flood.Limit))
	}
	s.found = withRoom(s.found, more)[:count]
}

// isFlooded reports whether a finding is dealt with at once. kept says that its value may yet get others.
func (s *search) isFlooded(f *Finding, held int, kept bool) bool {
	if s.settled.covers(f) {
		return true
	}
	taken, err := s.flood.takes(f, held)
	if err != nil {
		s.fail(err)
	}
	if taken && kept {
		s.settled.add(f)
	}
	return taken
}

func (s *search) coverValues(found []Decision) {
	s.cover = s.cover[:0]
	for i := range found {
		if found[i].Source.IsValue() {
			s.cover = append(s.cover, found[i].Span)
		}
	}
	s.cover = s.cover.Add()
}

// withRoom doubles a list that is full, which leaves less garbage than append does.
func withRoom[T any](list []T, more int) []T {
	if len(list)+more > cap(list) {
		return slices.Grow(list, max(len(list), more))
	}
	return list
}

func mayRepeat(v *Value, own []Finding) bool {
	switch {
	case v.Form != String || v.Role == Choice || v.Role == URI || v.Role == URITemplate:
		return false
	case len(own) == 1 && own[0].Source.IsValue() && own[0].Whole():
		return false
	}
	return v.Role == Prose || HasWords(v.Text)
}

// HasWords reports whether a string of data counts as prose, in which repeats are sought.
func HasWords(text []byte) bool {
	// Most values are so short that a call costs more than a loop.
	const short = 16
	if len(text) > short {
		return bytes.IndexByte(text, ' ') >= 0 || bytes.IndexByte(text, '\n') >= 0
	}
	for _, b := range text {
		if b == ' ' || b == '\n' {
			return true
		}
	}
	return false
}

// addRepeats waits until the whole message has been seen, or as much as can be held.
func (s *search) addRepeats() {
	if s.repeats.Empty() {
		return
	}
	var repeated []Finding
	rest := s.found
	for _, v := range s.prose {
		var ahead Cover
		covered := false
		for found := range s.repeats.All(v.Text) {
			if !covered {
				for len(rest) > 0 && rest[0].Value.order < v.order {
					rest = rest[1:]
				}
				count := 0
				for count < len(rest) && rest[count].Value == v {
					count++
				}
				s.coverValues(rest[:count])
				ahead, covered = s.cover, true
			}
			f := Finding{Value: v, Span: Span{found.Start, found.End}, Info: found.Info, Source: Repeated}
			ahead = ahead.From(f.Start)
			if !ahead.Covers(v.Text, f.Span) && !s.isFlooded(&f, max(len(s.found)+len(repeated), s.held()), false) {
				s.hold(v)
				repeated = append(withRoom(repeated, 1), f)
			}
		}
	}
	s.merge(repeated)
}

// merge adds a sorted list to the findings.
func (s *search) merge(more []Finding) {
	last := len(s.found) - 1
	s.makeRoom(len(more))
	for found, to := s.found, len(s.found)-1; len(more) > 0; to-- {
		if next := len(more) - 1; last >= 0 && compareFindings(found[last].Finding, more[next]) > 0 {
			found[to].Finding, last = found[last].Finding, last-1
		} else {
			found[to].Finding, more = more[next], more[:next]
		}
	}
}
