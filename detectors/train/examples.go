package main

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hushproc/hushproc/detectors/internal/tagger"
	"github.com/hushproc/hushproc/internal/labelled"
)

// An example is a candidate whose answer is known.
type example struct {
	rows   []uint16
	groups []tagger.Group
	right  bool
	weight float32
}

type examples struct {
	tagger           tagger.Tagger
	names, addresses []example
}

func newExamples(model *tagger.Model) *examples {
	return &examples{tagger: tagger.Tagger{Model: model, LoneNames: true}}
}

// titles are labelled as part of a name in some of the corpus, and not in the rest.
var titles = regexp.MustCompile(`^((?i:mrs?|ms|dr|prof|sir|president|pres|pope|prince|princess|king|queen|lord|lady|` +
	`senator|sen|gov|judge|rev|pm)\.? )+`)

// bare returns a labelled span without the title and the marks around it.
func bare(text string, s labelled.Span) labelled.Span {
	if s.Label == person {
		s.Start += len(titles.FindString(text[s.Start:s.End]))
		s.End = s.Start + len(strings.TrimRight(strings.TrimSuffix(text[s.Start:s.End], "'s"), ".,'"))
	}
	return s
}

// add makes examples of a document's candidates. Two words of a longer name are right. One word of it, or a part of an
// address, is neither right nor wrong: the whole will cover it.
func (e *examples) add(d labelled.Document, weight float32) {
	type candidate struct {
		tagger.Span
		example
	}
	var candidates []candidate
	e.tagger.Candidates([]byte(d.Text), func(span tagger.Span, f *tagger.Features) {
		candidates = append(candidates, candidate{span,
			example{slices.Clone(f.Rows()), f.Groups(), false, weight}})
	})
	for _, c := range candidates {
		list, label := &e.names, person
		if c.Kind == tagger.Address {
			list, label = &e.addresses, address
		}
		known := true
		for _, value := range d.Spans {
			s := bare(d.Text, value)
			inside := func(c candidate) bool { return s.Start <= c.Start && c.End <= s.End }
			switch {
			case !s.Overlaps(labelled.Span{Start: c.Start, End: c.End}):
			case s.Label == person && c.Kind == tagger.FullName && inside(c):
				c.right = true
			case s.Label == label && inside(c):
				c.right = !slices.ContainsFunc(candidates, func(other candidate) bool {
					return inside(other) && (other.Kind == tagger.Address) == (label == address) &&
						other.End-other.Start > c.End-c.Start
				})
				known = c.right && (c.Kind != tagger.LoneName || c.End-c.Start == s.End-s.Start)
			case s.Label == handle, label == address &&
				strings.HasPrefix(s.Label, "LOC"): // The corpus calls a street a place.
				known = false
			}
		}
		if known {
			*list = append(*list, c.example)
		}
	}
}
