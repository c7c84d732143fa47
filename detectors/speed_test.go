package detectors

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hushproc/hushproc/detectors/internal/language"
	"github.com/hushproc/hushproc/detectors/internal/rule"
)

// ordinaryText is what the scanner is compared with here: every example, over and over.
// e2e/eval compares the whole guard with real payloads.
func ordinaryText(b testing.TB, size int) []byte {
	return fill(strings.Join(everyExample(b), "\n"), size)
}

func fill(unit string, size int) []byte { return bytes.Repeat([]byte(unit), size/len(unit)+1)[:size] }

// timePerByte takes the best of a few runs, which other load on the machine moves least.
func timePerByte(s *Scanner, text []byte, runs int) float64 {
	best := time.Hour
	for range runs {
		began := time.Now()
		s.Scan(text, nil)
		best = min(best, time.Since(began))
	}
	return float64(best) / float64(len(text))
}

// repeatedTriggers repeats each trigger and label alone, and with the bytes that lead its reader on.
func repeatedTriggers(d *Detector) []string {
	var units []string
	for _, tr := range d.triggers {
		text := strings.ReplaceAll(cmp.Or(tr.Text, "YWFhYWFhYWFhYWFh"), "0", "4")
		for _, tail := range []string{"", " ", "-", " A", " 4"} {
			units = append(units, text+tail)
		}
	}
	eachRule(func(_ Pack, r rule.Rule) {
		for _, l := range r.Labels {
			// The names of one label share its readers.
			if names := language.Labels()[l.Key(r.Info.Type)].Fields; len(names) > 0 {
				name := strings.TrimLeft(slices.MinFunc(names, func(x, y string) int { return len(x) - len(y) }), "^*")
				for _, tail := range []string{"=", "=.", "=<", "=4/", ": ", ": A ", ": 4, ", `="`, ","} {
					units = append(units, name+tail)
				}
			}
		}
	})
	slices.Sort(units)
	return slices.Compact(units)
}

// BenchmarkWorstTriggers names the slowest inputs, for BenchmarkHostile in e2e/eval.
// It tries every trigger, and every example cut short, which is a near miss.
func BenchmarkWorstTriggers(b *testing.B) {
	const size, shown = 8 << 10, 24
	s := allPacks().NewScanner()
	units := repeatedTriggers(s.detector)
	for _, example := range everyExample(b) {
		if example = example[:min(len(example), 40)]; len(example) > 1 {
			units = append(units, example, example[:len(example)/2])
		}
	}
	times := map[string]float64{}
	for b.Loop() {
		for _, unit := range units {
			times[unit] = timePerByte(s, fill(unit, size), 3)
		}
	}
	slices.SortFunc(units, func(x, y string) int { return cmp.Compare(times[y], times[x]) })
	ordinary, report := timePerByte(s, ordinaryText(b, 256<<10), 9), ""
	for _, unit := range units[:shown] {
		report += fmt.Sprintf("%q %.1f, ", unit, times[unit]/ordinary)
	}
	b.Log(report)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(times[units[0]]/ordinary, "x-examples")
}

// BenchmarkGrowth looks for quadratic work, in every trigger and in the examples. Linear work reports about 1.
func BenchmarkGrowth(b *testing.B) {
	s := allPacks().NewScanner()
	report := func(b *testing.B, ratio float64) {
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(ratio, "x-small")
	}
	b.Run("examples_16MiB", func(b *testing.B) {
		small, large := ordinaryText(b, 256<<10), ordinaryText(b, 16<<20)
		for b.Loop() {
			report(b, timePerByte(s, large, 3)/timePerByte(s, small, 9))
		}
	})
	b.Run("worst_trigger_32KiB", func(b *testing.B) {
		worst, slowest := 0.0, ""
		for b.Loop() {
			for _, unit := range repeatedTriggers(s.detector) {
				small := timePerByte(s, fill(unit, 2<<10), 2)
				ratio := timePerByte(s, fill(unit, 32<<10), 1) / small
				if ratio > worst { // or the run was interrupted
					ratio = timePerByte(s, fill(unit, 32<<10), 20) / small
				}
				if ratio > worst {
					worst, slowest = ratio, unit
				}
			}
		}
		b.Logf("%q", slowest)
		report(b, worst)
	})
	// A piece that is cut out anywhere leaves its quotes and rows open, which no whole example does.
	b.Run("worst_piece_64KiB", func(b *testing.B) {
		all, random := ordinaryText(b, 256<<10), seeded(1)
		piece := func() string { return string(all[random.IntN(len(all)-64):][:1+random.IntN(64)]) }
		worst, slowest := 0.0, [2]string{}
		for b.Loop() {
			for range 5000 {
				units := [2]string{piece(), piece()}
				ratio := func(runs int) float64 {
					of := func(size int) []byte { return append(fill(units[0], size/2), fill(units[1], size/2)...) }
					return timePerByte(s, of(64<<10), runs) / timePerByte(s, of(8<<10), runs)
				}
				if ratio(1) > worst { // or the run was interrupted
					if again := ratio(10); again > worst {
						worst, slowest = again, units
					}
				}
			}
		}
		b.Logf("%q", slowest)
		report(b, worst)
	})
}

// Each of these has its lines or its findings lead back over the whole text, if nothing stops that.
// It would then take a quarter of an hour, and not a second.
func TestNoTextIsReadAgainFromEachOfItsParts(t *testing.T) {
	const size, patience = 2 << 20, time.Minute
	const table = "\n\nfull_name,address\nAda Okafor,\"Flat 2\nLeith EH6 6QQ\"\n"
	for name, text := range map[string][]byte{
		"rows that never end":          append([]byte("dob\n"), fill("\",\"hui\n ", size)...),
		"headers that never end":       fill("\nMail\",\"tracki", size),
		"short lines under a wide one": append(fill("   pass    ", size/2), fill("\n```\n| ", size/2)...),
		"one chain of names":           fill("\u00a0van Dr. Bo", size),
	} {
		text = append(text, table...)
		done := make(chan []Span, 1)
		go func() { done <- allPacks().NewScanner().Scan(text, nil) }()
		select {
		case spans := <-done:
			if last := spans[max(0, len(spans)-1):]; len(last) == 0 || last[0].End != len(text)-len("\"\n") {
				t.Errorf("%s: the table after it has lost its last cell: %v", name, last)
			}
		case <-time.After(patience):
			t.Fatalf("%s: no end after %s", name, patience)
		}
	}
}

func TestAWarmScannerDoesNotAllocate(t *testing.T) {
	s, text := allPacks().NewScanner(), ordinaryText(t, 128<<10)
	for range 5 { // A table's three headers trade buffers, so one scan does not grow them all.
		s.Scan(text, nil)
	}
	if n := testing.AllocsPerRun(2, func() { s.Scan(text, nil) }); n > 0 {
		t.Errorf("a scan allocates %v times", n)
	}
}
