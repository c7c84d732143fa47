package tagger

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"unicode/utf8"
)

const mail = "Hi team, I spoke with Mike Collins about the Master Agreement. He has moved to 12 Elm Street, Apt 4, " +
	"so the papers that we sent last week will not reach him. Could you send them again before Friday?\n"

func found(t *Tagger, text string) (values []string) {
	for _, span := range t.Find([]byte(text)) {
		values = append(values, text[span.Start:span.End])
	}
	return values
}

func TestTheEdgeOfAWindowChangesNothing(t *testing.T) {
	var tagger Tagger
	for padding := window - 3*margin; padding < window+margin; padding++ {
		got := found(&tagger, strings.Repeat("so ", padding)+mail+mail)
		want := []string{"Mike Collins", "12 Elm Street, Apt 4", "Mike Collins", "12 Elm Street, Apt 4"}
		if !slices.Equal(got, want) {
			t.Fatalf("after %d words: got %q, want %q", padding, got, want)
		}
	}
}

func TestNamesThatAreHiddenAlreadyAreMostlyLeftOut(t *testing.T) {
	const row, rows = "Mike Collins;\n", 3 * window
	text := []byte(strings.Repeat(row, rows))
	var tagger Tagger
	if tagger.Begin(text, new(atomic.Bool)) {
		t.Fatal("a list of names was read to its end without waiting")
	}
	half := len(text) / 2
	spans := tagger.Finish(text, func(_, end int) bool { return end <= half })
	hidden := slices.IndexFunc(spans, func(s Span) bool { return s.End > half })
	// Those at the edge of a window may share a word with the next, and are scored.
	if hidden == 0 || hidden > rows/20 || len(spans)-hidden != rows/2 {
		t.Errorf("%d names were found among the hidden, and %d of the other %d", hidden, len(spans)-hidden, rows/2)
	}
}

func TestNothingIsScoredThatWouldOnlyLinkTwoNames(t *testing.T) {
	for _, between := range []string{"\n", ", "} {
		var tagger Tagger
		tagger.open([]byte(strings.Join([]string{"Mike Collins", "Sarah Johnson", "Priya Patel"}, between)))
		proposed := len(tagger.reader.candidates)
		if tagger.judge(); proposed <= 3 || len(tagger.reader.candidates) != 3 || len(tagger.spans) != 3 {
			t.Errorf("%q: of %d candidates, %d were scored and %d passed", between, proposed,
				len(tagger.reader.candidates), len(tagger.spans))
		}
	}
	if got := found(new(Tagger), "I spoke with Mike\nCollins today."); !slices.Equal(got, []string{"Mike\nCollins"}) {
		t.Errorf("a name over two lines gave %q", got)
	}
}

func TestALongTextNeedsNoMoreMemory(t *testing.T) {
	var tagger Tagger
	text := []byte(strings.Repeat(mail, 200))
	if allocations := testing.AllocsPerRun(2, func() { tagger.Find(text) }); allocations > 0 {
		t.Errorf("%v allocations a text", allocations)
	}
	if held := cap(tagger.reader.tokens); held > 2*window {
		t.Errorf("%d tokens are held", held)
	}
}

// A change to the features that the files have not followed shows here, or in the cases of package detectors.
func TestTheFilesFitTheFeatures(t *testing.T) {
	const output = 4 * (Width + 1)
	if len(builtIn.Names) != NameRows*Width+output || len(builtIn.Addresses) != AddressRows*Width+output {
		t.Error("the networks have other sizes than the features: run make model")
	}
	tagger := Tagger{LoneNames: true}
	for tagger.open([]byte(mail)); tagger.inWindow; tagger.nextWindow() {
		for _, c := range tagger.reader.candidates {
			if taken := tagger.reader.describe(&c, new(Features)); taken > smallRows {
				t.Fatalf("the small features take %d rows of %d", taken, smallRows)
			}
		}
	}
}

func TestRoundedWeightsScoreAsTheTrainedOnes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	rows, output := make([][Width]float32, 100), [Width]float32{}
	var features []uint16
	want := float32(0.5)
	for i := range output {
		output[i] = float32(random.NormFloat64())
		var sum float32
		for row := range rows {
			rows[row][i] = float32(random.NormFloat64() / 10)
			sum += rows[row][i]
		}
		want += max(0, sum) * output[i]
	}
	for row := range rows {
		features = append(features, uint16(row))
	}
	if got := NewNetwork(rows, output, 0.5).score(features); math.Abs(float64(got-want)) > 0.1 {
		t.Errorf("the score is %v, want about %v", got, want)
	}
}

func TestEveryProcessorScoresAlike(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for count := range len(Features{}.rows) {
		rows := make([]uint16, count)
		for i := range rows {
			rows[i] = uint16(random.IntN(NameRows))
		}
		if got, want := builtIn.Names.score(rows), builtIn.Names.plainScore(rows); math.Abs(float64(got-want)) > 1e-3 {
			t.Fatalf("%d rows score %v, want %v", count, got, want)
		}
	}
}

func TestARowPastTheNetworkIsNeverRead(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("it was scored")
		}
	}()
	builtIn.Addresses.score([]uint16{1, AddressRows + 5})
}

func TestTheLexiconFoldsWordsAndKnowsPhrases(t *testing.T) {
	jose, town := Traits{Cluster: 511, Given: 7, GivenList: 3}, Traits{ThingList: 1}
	lexicon := NewLexicon([]Entry{{"josé", jose}, {"san jose", town}, {"jose", town}})
	var r reader
	r.open(lexicon, []byte("San JOSE\u0301 Okafor"))
	r.advance()
	if got := r.tokens[r.from+1].traits; got != jose.pack() || got.cluster() != 511 || got.givenList() != 3 {
		t.Errorf("JOSÉ has the traits %#x", got)
	}
	var f Features
	if r.tokens[r.from+2].traits != 0 || r.isThing(r.from, r.from+1, &f) != 1 || r.isThing(r.from+1, r.from+2, &f) != 0 {
		t.Error("only San Jose is a phrase, and Okafor is unknown")
	}
}

func FuzzSpansAreSortedAndWhole(f *testing.F) {
	for _, seed := range []string{mail, "", "1", "Ann \\", "É\u0301 1st St #", "Apt 4, 5 A. B, Jr",
		"\xc3 Ann Lee\xff"} {
		f.Add(seed)
	}
	tagger := Tagger{LoneNames: true}
	f.Fuzz(func(t *testing.T, text string) {
		at := 0
		for _, span := range tagger.Find([]byte(text)) {
			if span.Start < at || span.End <= span.Start || span.End > len(text) ||
				utf8.ValidString(text) && !utf8.ValidString(text[span.Start:span.End]) {
				t.Fatalf("the span %v, after %d", span, at)
			}
			at = span.End
		}
	})
}

func BenchmarkFind(b *testing.B) {
	var tagger Tagger
	text := []byte(strings.Repeat(mail, 50))
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		tagger.Find(text)
	}
}
