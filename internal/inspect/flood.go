package inspect

import (
	"errors"

	"github.com/hushproc/hushproc/internal/marks"
)

// ErrTooManyFindings says that a message has more findings than can be held, and that they could not be settled
// at once.
var ErrTooManyFindings = errors.New("too many findings")

// A Flood deals with the findings of a message that has too many to hold. A decision takes
// many times the bytes of its value, so past Limit each is carried out as soon as it is made.
type Flood struct {
	Limit   int
	Rules   Rules
	Settler interface {
		// Settle makes a decision ready to apply, or reports that it has to be part of the plan.
		Settle(*Decision) bool
	}

	decision Decision
}

// takes reports whether a finding is dealt with, if so many are held already.
func (f *Flood) takes(finding *Finding, held int) (bool, error) {
	if f == nil || held < f.Limit {
		return false, nil
	}
	d := &f.decision
	*d = Decision{Finding: *finding}
	switch d.Decision = f.Rules.Decide(&d.Finding); {
	case d.Action == "":
	case f.Settler.Settle(d):
		d.apply()
	case held >= 2*f.Limit:
		return true, ErrTooManyFindings
	default:
		return false, nil
	}
	return true, nil
}

// settled has a bit for each byte that a flood has replaced, by the order of its value, so that no
// later source counts it again. Spans would take several times the text.
type settled map[int32]marks.Marks

func (s *settled) add(f *Finding) {
	if !f.Source.IsValue() || f.Source == Analyzed { // Those may overlap, and each needs its own decision.
		return
	}
	if *s == nil {
		*s = settled{}
	}
	if (*s)[f.Value.order] == nil {
		(*s)[f.Value.order] = marks.New(len(f.Value.Text))
	}
	(*s)[f.Value.order].Set(f.Start, f.End)
}

func (s *settled) covers(f *Finding) bool {
	if *s == nil {
		return false
	}
	replaced := (*s)[f.Value.order]
	return replaced != nil && f.Source.IsValue() && replaced.All(f.Start, f.End)
}
