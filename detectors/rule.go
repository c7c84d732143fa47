package detectors

// A rule says how one pack finds one type.
type rule struct {
	info    TypeInfo
	formats []format

	// finds marks each span «so». An example that opens with { is a JSON
	// document. ‹b62 36› stands for random characters, so that no credential
	// is written here.
	finds, ignores []string
}

// A format is recognised by its look alone.
type format struct {
	shape string
	valid check
}

func secret(name Type, noun string) TypeInfo {
	return TypeInfo{Type: name, Kind: Secret, Severity: High, Noun: noun}
}

func personal(name Type, severity Severity, noun string) TypeInfo {
	return TypeInfo{Type: name, Kind: PII, Severity: severity, Noun: noun}
}

func rulesOf(pack Pack) []rule {
	return map[Pack][]rule{
		Core: {
			{info: personal("email", High, "an email address")},
			{info: personal("phone", High, "a phone number"), formats: []format{{shape: `\d{3}-\d{3}-\d{4}|\+\d{9,15}`}}},
			{info: personal("payment_card", High, "a payment card number"), formats: []format{{`[45]\d{15}|[45]\d{3}( \d{4}){3}`, luhn}}},
			{info: personal("iban", High, "an IBAN")},
			{info: personal("us_ssn", High, "a US Social Security number"), formats: []format{{shape: `\d{3}-\d\d-\d{4}`}}},
			{info: personal("passport", High, "a passport number")},
			{info: personal("person_name", Medium, "a person's name")},
			{info: personal("street_address", Medium, "a street address")},
			{info: personal("birth_date", Medium, "a date of birth")},
			{info: personal("ip_address", Low, "an IP address")},
		},
		Secrets: {
			{info: secret("github_token", "a GitHub token"), formats: []format{{shape: `gh[pous]_[[:alnum:]]{36}`}}},
			{info: secret("jwt", "a JSON Web Token"), formats: []format{{shape: `eyJ[\w-]+\.ey[\w-]+\.[\w-]*`}}},
			{info: secret("password", "a password")},
			{info: secret("session_token", "a session token")},
			{info: secret("api_key", "an API key")},
		},
		Finance: {{info: TypeInfo{Type: "card_security_code", Kind: PII, Severity: High, Guessable: true, Noun: "a card security code"}}},
	}[pack]
}
