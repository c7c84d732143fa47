// Package layout reads the ways in which documents and text put a name beside a value: records,
// labels, sentences, commands, tables and markup. The packs say what each name announces.
package layout

import (
	"github.com/hushproc/hushproc/detectors/internal/field"
	"github.com/hushproc/hushproc/detectors/internal/finding"
)

// Readers holds a reader for each layout, for one goroutine. They work side by
// side on the same text, so what one of them cannot follow another may still find.
type Readers struct {
	Labels    Labels
	Sentences Sentences
	Options   Options
	Record    Record
	Lines     Lines
	Brackets  Brackets
	Markup    Markup
	Inserts   Inserts
	Excerpts  Excerpts
}

// Init readies the readers to add to a list of findings.
func (r *Readers) Init(names *field.Cache, found *finding.List, unescape Unescape) {
	newGrid, newTree := grid{labels: &r.Labels}, tree{record: &r.Record}
	*r = Readers{
		Labels:    Labels{names: names, found: found},
		Sentences: Sentences{labels: &r.Labels},
		Options:   Options{labels: &r.Labels},
		Record:    Record{labels: &r.Labels, unescape: unescape},
		Lines: Lines{
			tables:    tables{grid: newGrid, pairs: newTree},
			indented:  indented{tree: newTree},
			sections:  sections{tree: newTree},
			addressed: addressed{grid: newGrid},
			colons:    colons{grid: newGrid},
			snapshot:  snapshot{grid: newGrid},
		},
		Brackets: Brackets{grid: newGrid, tree: newTree},
		Markup:   Markup{grid: newGrid, tree: newTree},
		Inserts:  Inserts{grid: newGrid},
	}
}

// Finish reads what waited for the rest of the text, and readies the readers for the next.
// It reports whether the text had a table's header, whose meaning reaches further than a label's.
func (r *Readers) Finish(text []byte) (hadHeader bool) {
	if r.Lines.wanted {
		r.Lines.read(text)
	}
	if r.Markup.textStart > 0 {
		r.Markup.finish(text)
	}
	if r.Brackets.readTo > 0 {
		r.Brackets.finish()
	}
	r.Inserts.finish()
	r.Record.messageIDEnd = 0
	r.Labels.settlePending(text)
	hadHeader, r.Labels.hadHeader = r.Labels.hadHeader, false
	return hadHeader
}
