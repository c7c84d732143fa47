package detectors

import (
	"strings"
	"testing"
)

func scannerWith(t *testing.T, packs []Pack, names Names) *Scanner {
	t.Helper()
	d, err := New(packs, nil, WithNames(names))
	if err != nil {
		t.Fatal(err)
	}
	return d.NewScanner()
}

func TestNamesSettings(t *testing.T) {
	for setting, examples := range map[Names][]string{
		FullNames: {"Thanks, Priya. I told «Mike Collins» and Dr. «Vaughan».", `{"name":"Priya"}`},
		AllNames: {
			"Thanks, «Priya». I told «Mike Collins» and Dr. «Vaughan».", `{"name":"«Priya»"}`, `{"status":"Priya"}`,
			"We run Docker on Linux.",
		},
		LabelledNames: {
			"Thanks, Priya. I told Mike Collins and Dr. «Vaughan».", `{"first_name":"«Priya»"}`,
			"a ride to Satamakatu 17",
		},
	} {
		for _, example := range examples {
			expect(t, scannerWith(t, Packs(), setting), example, "")
		}
	}
	expect(t, scannerWith(t, []Pack{Secrets, Korea}, AllNames), "I spoke with Mike Collins today.", "")
	if _, err := New(Packs(), nil, WithNames("some")); err == nil {
		t.Error("an unknown setting was accepted")
	}
}

func TestThePartsOfANameAreRepeated(t *testing.T) {
	s := allPacks().NewScanner()
	for first, later := range map[string][]string{
		"I spoke with Mike Collins today.": {
			"«Collins» will sign, says «Mike».", "Collinsville and Mikeš", "new Collins(config.Mike)",
			"«Collins»_resume.pdf",
		},
		"Xqz OKAFOR <x@example.com>":   {"Yours,\n«Xqz»", "«Okafor» will call"},
		"Please ask Ann Lee about it.": {"«Ann» is away; «Lee»'s desk is free.", "Annual leeway"},
		"I spoke with Mark Brown today.": {
			"«Brown» said so, and I agree with «Mark».", "Hi «Mark»,", "Thanks,\n«Mark»",
			"Mark the Brown Sugar as sold.", "type Mark struct{}",
		},
		"The contract went to Tanya\nLindqvist for review.": {"«Lindqvist» signed it."},
		"hey can someone add lucy chen to the workspace":    {"thanks, «lucy» is in"},
		"Write to Vincent van Gogh about it.":               {"«Gogh» drives a van"},
	} {
		var repeats Repeats
		for _, span := range s.Scan([]byte(first), nil) {
			if WorthRepeating(span, []byte(first)) {
				repeats.Add(span.Info, []byte(first[span.Start:span.End]))
			}
		}
		for _, want := range later {
			text, at := unmark.Replace(want), 0
			var got strings.Builder
			for _, span := range repeats.Find([]byte(text)) {
				got.WriteString(text[at:span.Start] + "«" + text[span.Start:span.End] + "»")
				at = span.End
			}
			if got.WriteString(text[at:]); got.String() != want {
				t.Errorf("after %q: got %q, want %q", first, got.String(), want)
			}
		}
	}
}

func TestALongListOfNamesIsHiddenToItsEnd(t *testing.T) {
	text := strings.Repeat("Mary Beth Collins\nAna Souza\nRajesh Krishnamurthy\n", 1000)
	if shown := leaked(allPacks().NewScanner(), text, []string{"Mary Beth Collins Souza Rajesh"}); shown != nil {
		t.Error("a name is shown")
	}
}
