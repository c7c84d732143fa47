package detectors

import (
	"bytes"
	"slices"
	"strings"
	"testing"
)

// everyExample returns the text of every rule's examples and of every case.
func everyExample(t testing.TB) []string {
	var examples []string
	eachRule(func(_ Pack, r rule) { examples = slices.Concat(examples, r.finds, r.ignores) })
	for _, cases := range readCases(t, "*.txt") {
		examples = append(examples, cases...)
	}
	slices.Sort(examples)
	for i, example := range examples {
		examples[i] = unmark.Replace(expand(example, seeded(3)))
	}
	return examples
}

// naiveStart says where a word starts, as the automaton has it: the letter of a written-out \n is in no word.
func naiveStart(text []byte, at int) bool {
	isEscape := func(i int) bool { return byteAt(text, i-1) == '\\' && isEscapeLetter(toLower(byteAt(text, i))) }
	return !is(text[at], alnum) || !isEscape(at) && (!isAt(text, at-1, alnum) || isEscape(at-1))
}

// naiveFires compares one trigger with the text that ends at end, and returns its start.
func naiveFires(trigger string, text []byte, end int) (start int, ok bool) {
	if trigger == anyLongWord {
		start = end - longWord
		return start, start >= 0 && only(text[start:end], alnum) && naiveStart(text, start)
	}
	start = end - len(trigger)
	for i := range len(trigger) {
		if start < 0 || foldByte(text[start+i]) != foldByte(trigger[i]) {
			return 0, false
		}
	}
	return start, naiveStart(text, start)
}

// naiveScan tries every trigger at every byte, on a scanner that remembers nothing.
func naiveScan(d *Detector, text []byte, place Place) []Span {
	s := d.NewScanner()
	s.place, s.dirty = place, true
	for end := 1; end <= len(text); end++ {
		var hits []hit
		for _, tr := range d.triggers {
			if start, ok := naiveFires(tr.text, text, end); ok && !slices.Contains(hits, hit{end - start, tr.action}) {
				hits = append(hits, hit{end - start, tr.action})
			}
		}
		slices.SortStableFunc(hits, func(a, b hit) int { return b.length - a.length })
		for _, h := range hits {
			h.action.run(s, text, end-h.length, end)
		}
	}
	return s.finish(text)
}

func checkSpans(t *testing.T, text []byte, spans []Span) {
	t.Helper()
	end := 0
	for _, span := range spans {
		if span.Start < end || span.End <= span.Start || span.End > len(text) {
			t.Fatalf("%q: the spans %v are not sorted, disjoint and within the text", text, spans)
		}
		end = span.End
	}
}

// One scanner serves every input, so state that outlives a scan shows too.
func FuzzScanAgainstNaive(f *testing.F) {
	fields := []string{"", "", "name", "password", "phone", "address", "dob", "value", "성명"}
	for i, example := range everyExample(f) {
		f.Add([]byte(example), fields[i%len(fields)])
	}
	d := allPacks()
	s := d.NewScanner()
	f.Fuzz(func(t *testing.T, text []byte, field string) {
		text = slices.Clip(text[:min(len(text), 1024)])
		got := s.Scan(text, loneField(field))
		checkSpans(t, text, got)
		if want := naiveScan(d, text, loneField(field)); !slices.Equal(got, want) {
			t.Errorf("%q in the field %q:\ngot  %v\nwant %v", text, field, got, want)
		}
	})
}

// Readers look both ways from a trigger, and a text may start or stop anywhere.
func TestExamplesCutAtAnyByte(t *testing.T) {
	s := allPacks().NewScanner()
	for _, example := range everyExample(t) {
		for cut := range len(example) {
			for _, part := range []string{example[:cut], example[cut:]} {
				text := slices.Clip([]byte(part))
				checkSpans(t, text, s.Scan(text, nil))
			}
		}
	}
}

// A shape spells out its own triggers, and one left out would be a silent miss.
func TestEveryMatchOfAShapeHasATrigger(t *testing.T) {
	random := seeded(4)
	eachRule(func(_ Pack, r rule) {
		for _, f := range r.formats {
			if f.shape == "" || f.triggers != nil {
				continue
			}
			for _, q := range mustChoices(f.shape) {
				triggers, offset := q.triggers()
				for range 20 {
					var text []byte
					for _, st := range q {
						for n := len(text) + st.min + random.IntN(min(st.max-st.min, 3)+1); len(text) < n; {
							if b := byte(random.IntN(256)); st.set.has(b) {
								text = append(text, b)
							}
						}
					}
					if !slices.ContainsFunc(triggers, func(trigger string) bool {
						_, ok := naiveFires(trigger, text, min(len(text), offset+len(trigger)))
						return ok
					}) {
						t.Errorf("%s: no trigger fires for %q", r.info.Type, text)
					}
				}
			}
		}
	})
}

func FuzzNameCache(f *testing.F) {
	f.Add("first_name first_game customer_billing_phone_number customer_billing_order_number id ip 성명")
	f.Add("ssn ssn_ a_long_name_that_goes_past_the_cached_middle_phone a_long_name_that_goes_past_the_cached_middle_order")
	s := allPacks().NewScanner()
	f.Fuzz(func(t *testing.T, names string) {
		for name := range strings.FieldsSeq(names + " " + names) {
			got, want := s.lookUp([]byte(name)).field, s.detector.names.classify([]byte(name))
			if got.hints != want.hints || got.qualifier != want.qualifier || !slices.Equal(got.labels, want.labels) {
				t.Errorf("%q means %v, want %v", name, got, want)
			}
		}
	})
}

func FuzzRepeatsAgainstNaive(f *testing.F) {
	f.Add("X1234567,Okafor,Oka", "X1234567 and X12345678 for Okafor's and Oka, not Okafo")
	f.Add("abc,abc def", "abc def abc abcd")
	info := &TypeInfo{Type: "passport"}
	f.Fuzz(func(t *testing.T, list, prose string) {
		values := bytes.Split([]byte(list), []byte(","))
		if !only([]byte(list+prose), visible|blank) || strings.Contains(prose, `\`) || len(list) > maxRepeatKey-1 {
			return // Beyond what the naive search knows.
		}
		values = slices.DeleteFunc(values, func(v []byte) bool { return len(v) < minRepeat || len(v) < 5 && only(v, digit) })
		slices.SortFunc(values, func(a, b []byte) int { return len(b) - len(a) })
		var r Repeats
		for _, v := range values {
			r.Add(info, v)
		}
		var want []Span
		text := []byte(prose)
		for at := 0; at < len(text); {
			i := slices.IndexFunc(values, func(v []byte) bool {
				return bytes.HasPrefix(text[at:], v) && (!is(v[len(v)-1], alnum) || !isAt(text, at+len(v), alnum))
			})
			if i < 0 {
				at = max(at+1, skip(text, at, alnum))
				continue
			}
			want, at = append(want, Span{at, at + len(values[i]), info, true}), at+len(values[i])
		}
		if got := r.Find(text); !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	})
}
