package inspect

import (
	"bytes"
	"cmp"
	"context"
	"slices"

	"github.com/hushproc/hushproc/detectors"
)

// A search gathers the findings of one message, in the order of its values.
type search struct {
	ctx     context.Context
	finders []Finder
	flood   *Flood
	err     error

	found []Finding
	// inBatch are the current batch's findings, before precedence is applied.
	inBatch []Finding
	// kept holds the values that outlast their batch.
	kept []Value
	// prose may repeat a name that a field gives away, before or after that field.
	prose   []*Value
	repeats detectors.Repeats
	cover   Cover
}

func (s *search) reset() {
	s.repeats.Reset()
	clear(s.inBatch[:min(cap(s.inBatch), batchSize)])
	s.ctx, s.finders, s.flood, s.err = nil, nil, nil, nil
	s.found, s.inBatch, s.kept = emptied(s.found), emptied(s.inBatch), emptied(s.kept)
	s.prose, s.cover = emptied(s.prose), emptied(s.cover)
}

func (s *search) fail(err error) { s.err = cmp.Or(s.err, err) }

func (s *search) inspect(batch []Value) {
	if len(batch) == 0 {
		return
	}
	found := findStructure(s.inBatch[:0], batch)
	for _, finder := range s.finders {
		var err error
		if found, err = finder.Find(s.ctx, found, batch); err != nil {
			s.fail(err)
		}
	}
	if !slices.IsSortedFunc(found, compareFindings) {
		slices.SortFunc(found, compareFindings)
	}
	s.inBatch = found

	for i := range batch {
		v := &batch[i]
		count := countIn(found, v)
		own := found[:count]
		if found = found[count:]; mayRepeat(v, own) {
			v = s.keep(v)
			s.prose = append(s.prose, v)
			s.add(v, v, own)
		} else if count > 0 {
			s.add(v, nil, own)
		}
	}
	if len(s.prose) > maxProse {
		s.addRepeats()
		s.prose = emptied(s.prose)
	}
	if cap(s.inBatch) > maxReused {
		s.inBatch = nil
	}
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
	if len(s.kept) == cap(s.kept) {
		// Findings point into a full chunk, so it is never copied.
		s.kept = make([]Value, 0, min(max(2*cap(s.kept), 16), maxReused))
	}
	v.JSON.Keep()
	s.kept = append(s.kept, *v)
	return &s.kept[len(s.kept)-1]
}

// add takes one value's findings, but for those that earlier sources cover. kept is nil unless v has been kept.
func (s *search) add(v, kept *Value, own []Finding) {
	first := len(s.found)
	s.cover = s.cover[:0]
	for i := range own {
		f := &own[i]
		if i > 0 && f.Source != own[i-1].Source {
			s.coverValues(s.found[first:])
		}
		if len(s.cover) > 0 && s.cover.Covers(v.Text, f.Span) {
			continue
		}
		if f.Recurs {
			s.repeats.Add(f.Info, f.Text())
		}
		if s.isFlooded(f, len(s.found)) {
			continue
		}
		if kept == nil {
			kept = s.keep(v)
		}
		f.Value = kept
		s.found = append(withRoom(s.found, 1), *f)
	}
}

func (s *search) isFlooded(f *Finding, held int) bool {
	taken, err := s.flood.takes(f, held)
	if err != nil {
		s.fail(err)
	}
	return taken
}

func (s *search) coverValues(found []Finding) {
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
	return v.Role == Prose || bytes.IndexByte(v.Text, ' ') >= 0 || bytes.IndexByte(v.Text, '\n') >= 0
}

// addRepeats waits until the whole message has been seen, or as much as can be held.
func (s *search) addRepeats() {
	if s.repeats.Empty() {
		return
	}
	var repeated []Finding
	rest := s.found
	for _, v := range s.prose {
		spans := slices.Collect(s.repeats.Find(v.Text))
		if len(spans) == 0 {
			continue
		}
		for len(rest) > 0 && rest[0].Value.order < v.order {
			rest = rest[1:]
		}
		s.coverValues(rest[:countIn(rest, v)])
		for _, found := range spans {
			f := Finding{Value: v, Span: Span{found.Start, found.End}, Info: found.Info, Source: Repeated}
			if !s.cover.Covers(v.Text, f.Span) && !s.isFlooded(&f, len(s.found)+len(repeated)) {
				repeated = append(withRoom(repeated, 1), f)
			}
		}
	}
	s.found = merge(s.found, repeated)
}

// merge joins two sorted lists in the memory of the first.
func merge(found, more []Finding) []Finding {
	last := len(found) - 1
	found = append(found, more...)
	for to := len(found) - 1; len(more) > 0; to-- {
		if next := len(more) - 1; last >= 0 && compareFindings(found[last], more[next]) > 0 {
			found[to], last = found[last], last-1
		} else {
			found[to], more = more[next], more[:next]
		}
	}
	return found
}
