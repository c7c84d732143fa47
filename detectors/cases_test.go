package detectors

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// A file in testdata holds a case a line, or between lines of three backquotes,
// under headings that open with "# ". Cases are written as a rule's examples are.
func readCases(t testing.TB, pattern string) map[string][]string {
	files, err := filepath.Glob(filepath.Join("testdata", pattern))
	if err != nil || len(files) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	cases := map[string][]string{}
	for _, file := range files {
		content, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		heading := ""
		for i, part := range strings.Split(string(content), "```\n") {
			if i%2 == 1 {
				cases[heading] = append(cases[heading], strings.TrimSuffix(part, "\n"))
				continue
			}
			for line := range strings.SplitSeq(part, "\n") {
				if title, ok := strings.CutPrefix(line, "# "); ok {
					heading = strings.TrimSuffix(filepath.Base(file), ".txt") + "/" + title
				} else if line != "" {
					cases[heading] = append(cases[heading], line)
				}
			}
		}
	}
	return cases
}

func TestCases(t *testing.T) {
	s := allPacks().NewScanner()
	for heading, cases := range readCases(t, "*.txt") {
		t.Run(heading, func(t *testing.T) {
			for _, example := range cases {
				example = expand(example, seeded(1))
				expect(t, s, example, "")
				if strings.Contains(example, "\n") {
					expect(t, s, strings.ReplaceAll(example, "\n", "\r\n")+"\r\n", "")
				}
			}
		})
	}
}

// Each known gap is written twice: as it should be found, then as it is found.
// When one closes, move it to a .txt file and out of docs/detection.md.
func TestOutOfReach(t *testing.T) {
	s := allPacks().NewScanner()
	for heading, cases := range readCases(t, "out-of-reach") {
		t.Run(heading, func(t *testing.T) {
			for pair := range slices.Chunk(cases, 2) {
				if len(pair) != 2 || pair[0] == pair[1] || unmark.Replace(pair[0]) != unmark.Replace(pair[1]) {
					t.Fatalf("%q is not one text marked in two ways", pair)
				}
				expect(t, s, pair[1], "")
			}
		})
	}
}
