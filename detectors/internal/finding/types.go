// Package finding describes what the detectors find, and joins findings that overlap.
package finding

// Type names what was found, in snake_case: "email", "github_token".
type Type string

// Kind tells credentials from personal data.
type Kind string

// The kinds.
const (
	Secret Kind = "secret"
	PII    Kind = "pii"
)

// Severity ranks the harm of a disclosure.
type Severity string

// The severities.
const (
	High   Severity = "high"
	Medium Severity = "medium"
	Low    Severity = "low"
)

// Pack is a set of built-in types that are switched on together.
type Pack string

// The packs.
const (
	Core    Pack = "core"
	Secrets Pack = "secrets"
	Travel  Pack = "travel"
	Finance Pack = "finance"
	Health  Pack = "health"
	Korea   Pack = "korea"
)

// TypeInfo describes a type. Callers must not change it.
type TypeInfo struct {
	Type     Type
	Pack     Pack // empty for an operator's type
	Kind     Kind
	Severity Severity
	// Restricted types are the identifiers that few tools have any use for: passports,
	// national, tax and licence numbers, payment cards and their codes, and health numbers.
	Restricted bool
	// Guessable types have so few values that a keyed token would give them away.
	Guessable bool
	// Noun names the type in a sentence: "a GitHub token".
	Noun string
}

// Span is a finding at the bytes [Start, End) of the scanned text.
type Span struct {
	Start, End int
	Info       *TypeInfo
	// Labelled is set when a field name or a label announced the value.
	Labelled bool
	// Telling is set for the part of a name that stands on one line, unless that is a plain word too.
	Telling bool
}

// The types that code outside their rules has to know.
const (
	Email         Type = "email"
	PersonName    Type = "person_name"
	StreetAddress Type = "street_address"
	AccessToken   Type = "access_token"
)
