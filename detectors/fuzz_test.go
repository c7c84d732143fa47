package detectors

import (
	"bytes"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/hushproc/hushproc/detectors/internal/ascii"
	"github.com/hushproc/hushproc/detectors/internal/match"
	"github.com/hushproc/hushproc/detectors/internal/rule"
)

// everyExample returns the text of every rule's examples and of every case.
func everyExample(t testing.TB) []string {
	var examples []string
	eachRule(func(_ Pack, r rule.Rule) { examples = slices.Concat(examples, r.Finds, r.Ignores) })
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
	isEscape := func(i int) bool {
		return ascii.ByteAt(text, i-1) == '\\' && ascii.IsEscapeLetter(ascii.ToLower(ascii.ByteAt(text, i)))
	}
	return !ascii.Is(text[at], ascii.Alnum) || !isEscape(at) && (!ascii.IsAt(text, at-1, ascii.Alnum) || isEscape(at-1))
}

// naiveFires compares one trigger with the text that ends at end, and returns its start.
func naiveFires(trigger string, text []byte, end int) (start int, ok bool) {
	if trigger == match.AnyLongWord {
		start = end - match.LongWord
		return start, start >= 0 && ascii.Only(text[start:end], ascii.Alnum) && naiveStart(text, start)
	}
	start = end - len(trigger)
	for i := range len(trigger) {
		if start < 0 || ascii.FoldByte(text[start+i]) != ascii.FoldByte(trigger[i]) {
			return 0, false
		}
	}
	return start, naiveStart(text, start)
}

// naiveScan tries every trigger at every byte, on a scanner that remembers nothing.
func naiveScan(d *Detector, text []byte, place Place) []Span {
	s := d.NewScanner()
	s.layouts.Record.Place, s.triggered = place, true
	for end := 1; end <= len(text); end++ {
		var hits []match.Hit
		for _, tr := range d.triggers {
			if start, ok := naiveFires(tr.Text, text, end); ok &&
				!slices.Contains(hits, match.Hit{Length: end - start, Action: tr.Action}) {
				hits = append(hits, match.Hit{Length: end - start, Action: tr.Action})
			}
		}
		slices.SortStableFunc(hits, func(a, b match.Hit) int { return b.Length - a.Length })
		for _, h := range hits {
			d.actions[h.Action](s, text, end-h.Length, end)
		}
	}
	s.finish(text)
	return s.unpack()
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
		got = slices.Clone(got)
		long := s.ScanLong(text, loneField(field))
		if s.Scan([]byte("a@example.com"), nil); !slices.Equal(slices.Collect(long), got) {
			t.Errorf("%q in the field %q: ScanLong's findings differ, or do not last", text, field)
		}
	})
}

func TestAListOfNamesIsScannedOnSeveralCoresAsOnOne(t *testing.T) {
	given, family := strings.Fields("Ada Mike Priya Wei Al"), strings.Fields("Okafor Collins Brown Zhang Wu Xq Road")
	s := allPacks().NewScanner()
	for _, row := range []string{"%s %s\n", "+%s %s\n", "%s %s,x\n", "%s %s %%41\n", "%s %s Jr Smith,x\n"} {
		text := []byte("full_name,tier\n")
		for i := 0; len(text) < 6*worthSharing; i++ {
			text = fmt.Appendf(text, row, given[i%len(given)], family[i%len(family)])
		}
		want := slices.Clone(s.Scan(text, nil))
		if got := slices.Collect(s.ScanLong(text, nil)); len(want) < 100 || !slices.Equal(got, want) {
			t.Errorf("%q: %d findings, want %d", row, len(got), len(want))
		}
	}
}

func TestALongTextWithMarginsIsScannedOnSeveralCoresAsOnOne(t *testing.T) {
	const yaml = "password:\n  value: Zq7Lm2Vx9Kc4\nfull_name,tier\nNg,gold\nI spoke with Mike\nCollins today.\n"
	s := allPacks().NewScanner()
	for name, lines := range map[string]string{
		"plain": yaml, "coloured": "\x1b[1m" + yaml, "disguised": yaml + "４１１１ １１１１ １１１１ １１１１\n",
	} {
		var text []byte
		for number := 1; len(text) < 2*worthSharing; {
			for line := range strings.Lines(lines) {
				text, number = fmt.Appendf(text, "%6d\t%s", number, line), number+1
			}
		}
		want := slices.Clone(s.Scan(text, nil))
		if got := slices.Collect(s.ScanLong(text, nil)); len(want) < 100 || !slices.Equal(got, want) {
			t.Errorf("%s: %d findings, want %d", name, len(got), len(want))
		}
	}
}

func TestATextOfNothingButDisguisesTakesLittleMemory(t *testing.T) {
	const size, mostTimes = 3 << 20, 12
	for _, pattern := range []string{"%41", "> a\n", "４"} {
		s, text := allPacks().NewScanner(), []byte(strings.Repeat(pattern, size/len(pattern))+" a%40example.com")
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		found := s.Scan(text, nil)
		runtime.ReadMemStats(&after)
		if taken := after.TotalAlloc - before.TotalAlloc; taken > mostTimes*size {
			t.Errorf("%q takes %d times its size", pattern, taken/size)
		}
		if len(found) != 1 || string(text[found[0].Start:found[0].End]) != "a%40example.com" {
			t.Errorf("%q: found %v", pattern, found)
		}
	}
}

func TestARowOfMillionsOfCellsTakesLittleMemory(t *testing.T) {
	const size = 3 << 20
	for _, row := range [][2]string{{"password", "\t"}, {"password", "  a"}, {"insert into t (dob) values (", ","}} {
		s, text := allPacks().NewScanner(), []byte(row[0]+strings.Repeat(row[1], size/len(row[1]))+"dob\nx  y")
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		s.Scan(text, nil)
		runtime.ReadMemStats(&after)
		if taken := after.TotalAlloc - before.TotalAlloc; taken > 8*size {
			t.Errorf("%q takes %d times its size", row, taken/size)
		}
	}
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

func FuzzNameCache(f *testing.F) {
	f.Add("first_name first_game customer_billing_phone_number customer_billing_order_number id ip 성명")
	f.Add("ssn ssn_ a_long_name_that_goes_past_the_cached_middle_phone " +
		"a_long_name_that_goes_past_the_cached_middle_order")
	s := allPacks().NewScanner()
	f.Fuzz(func(t *testing.T, names string) {
		for name := range strings.FieldsSeq(names + " " + names) {
			got, want := s.names.LookUp([]byte(name)).Meaning, s.detector.names.Classify([]byte(name))
			if got.Hints != want.Hints || got.Qualifier != want.Qualifier || !slices.Equal(got.Labels, want.Labels) {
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
		if !ascii.Only([]byte(list+prose), ascii.Visible|ascii.Blank) || strings.Contains(prose, `\`) ||
			len(list) > maxRepeatKey-1 {
			return // Beyond what the naive search knows.
		}
		values = slices.DeleteFunc(values,
			func(v []byte) bool { return len(v) < minRepeat || len(v) < 5 && ascii.Only(v, ascii.Digit) })
		slices.SortFunc(values, func(a, b []byte) int { return len(b) - len(a) })
		var r Repeats
		for _, v := range values {
			r.Add(info, v)
		}
		var want []Span
		text := []byte(prose)
		for at := 0; at < len(text); {
			i := slices.IndexFunc(values, func(v []byte) bool {
				return bytes.HasPrefix(text[at:], v) &&
					(!ascii.Is(v[len(v)-1], ascii.Alnum) || !ascii.IsAt(text, at+len(v), ascii.Alnum))
			})
			if i < 0 {
				at = max(at+1, ascii.Skip(text, at, ascii.Alnum))
				continue
			}
			want, at = append(want, Span{Start: at, End: at + len(values[i]), Info: info, Labelled: true}),
				at+len(values[i])
		}
		if got := r.Find(text); !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	})
}
