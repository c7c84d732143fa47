// Package detectors finds personal data and secrets in tool traffic: a value
// and its field name go in, typed spans come out.
//
// Build a [Detector] once with [New], and give each goroutine a [Scanner].
// Detection is deterministic, takes time linear in the input, and allocates
// nothing once a scanner's buffers have grown.
package detectors

import (
	"slices"

	"github.com/hushproc/hushproc/detectors/internal/finding"
	"github.com/hushproc/hushproc/detectors/internal/layout"
	"github.com/hushproc/hushproc/detectors/internal/packs"
)

// Type names what was found, in snake_case: "email", "github_token". It is a string type.
type Type = finding.Type

// Kind tells credentials from personal data.
type Kind = finding.Kind

// The kinds.
const (
	Secret = finding.Secret
	PII    = finding.PII
)

// Severity ranks the harm of a disclosure.
type Severity = finding.Severity

// The severities.
const (
	High   = finding.High
	Medium = finding.Medium
	Low    = finding.Low
)

// Pack is a set of built-in types that are switched on together.
type Pack = finding.Pack

// The packs.
const (
	Core    = finding.Core
	Secrets = finding.Secrets
	Travel  = finding.Travel
	Finance = finding.Finance
	Health  = finding.Health
	Korea   = finding.Korea
)

// TypeInfo describes a type, by its Type, Pack (empty for an operator's type), Kind, Severity and Noun
// ("a GitHub token"). Restricted is set for the identifiers that few tools have any use for, and Guessable
// where a keyed token would give the value away. Callers must not change it.
type TypeInfo = finding.TypeInfo

// Span is a finding of the type Info at the bytes [Start, End) of the scanned text.
// Labelled is set when a field name or a label announced the value, and Telling for a line of a wrapped name.
type Span = finding.Span

// Place tells where a value stands in a document. It is an interface of two methods:
//
//	// Name returns the name of the value's own field for 0, that of the record holding it for 1,
//	// and so on. An array element takes its array's name. It returns nil past the top.
//	Name(up int) []byte
//	// Member returns member i of the record that holds the field Name(up). text is nil unless the member
//	// is a string, a number or a boolean. Scanners count i up from 0, and keep neither slice past the next call.
//	Member(up, i int) (name, text []byte, ok bool)
//
// A place may also have IsListed() bool, which says that the record holding its field is an element of a list.
type Place = layout.Place

// Packs lists the built-in packs.
func Packs() []Pack {
	return []Pack{Core, Secrets, Travel, Finance, Health, Korea}
}

// Types lists the built-in types, each under the first pack that finds it.
func Types() []TypeInfo {
	var types []TypeInfo
	for _, pack := range Packs() {
		for _, r := range packs.Rules(pack) {
			if !slices.ContainsFunc(types, func(info TypeInfo) bool { return info.Type == r.Info.Type }) {
				info := r.Info
				info.Pack = pack
				types = append(types, info)
			}
		}
	}
	return types
}

// A Description says how one pack finds one type.
type Description struct {
	TypeInfo
	How string
}

// Describe lists the rules of every pack.
func Describe() []Description {
	var all []Description
	for _, pack := range Packs() {
		for _, r := range packs.Rules(pack) {
			r.Info.Pack = pack
			all = append(all, Description{r.Info, r.About})
		}
	}
	return all
}
