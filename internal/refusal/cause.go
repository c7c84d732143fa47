package refusal

// A Cause tells the operator why a value was not given to a tool, or a person is asked. The model is not told.
type Cause string

// The causes are part of the contract, and the manual lists them.
const (
	NobodyCalls        Cause = "no_identity"
	UnknownIssuer      Cause = "unknown_issuer"
	OtherServer        Cause = "other_server"
	Expired            Cause = "expired"
	EffectSend         Cause = "effect_send"
	EffectUnknown      Cause = "effect_unknown"
	NoRule             Cause = "no_rule"
	BreaksSyntax       Cause = "breaks_syntax"
	WouldBeReadable    Cause = "would_be_readable"
	UndeclaredArgument Cause = "undeclared_argument"
	// Unvouched and Unmet say that flow, or a requirement, has a person asked.
	Unvouched Cause = "not_vouched"
	Unmet     Cause = "requirement"
)

var mends = map[Cause]string{
	Unvouched: "flow asks, as neither the user's words nor a trusted result vouch for the call: " +
		"check the tool's effect, and the output.trusted of the tool that gave the value",
	Unmet: "a requirement with else: ask does not hold",
	NobodyCalls: "the caller has no identity, and so owns nothing: forward jwt_authn's metadata to the filter, " +
		"or set identity.from to a source that callers have; identity: {from: [anonymous]} makes them all one user",
	UnknownIssuer: "the caller's token is from an issuer that the policy does not name: " +
		"if its names mean the same people as those of console.issuer, add it to console.agent_issuers",
	OtherServer: "another server issued the placeholder: give this tool a restore rule, " +
		"and name that server in this one's restore_from; if both have one name, they were reached by " +
		"another host, port, path or route",
	Expired:    "this user has no such placeholder: if it has expired, raise vault.ttl or vault.max_per_user",
	EffectSend: "the tool's effect is send: give it a restore rule for the arguments that may carry hidden values out",
	EffectUnknown: "neither the policy nor the server's annotations give the tool an effect, so it counts as send: " +
		"give it effect: read, write or destroy, or a restore rule if it does reach others; " +
		"annotations that Redis has lost come back when a client lists the tools",
	NoRule: "no restore rule takes the placeholder there, and it may not go home: add a restore rule",
	BreaksSyntax: "the value would change the syntax around it: the model is told to write the call " +
		"another way; SQL that is not recognised as such needs a rule with within: sql",
	WouldBeReadable: "the value would not be hidden again when it is read back: " +
		"a restore rule gives it to the tool even so",
	UndeclaredArgument: "personal data stands in an argument that the tool's schema does not declare: " +
		"input.allow lets it pass at that path",
}

// Mend says what the cause means, and what an operator can do about it.
func (c Cause) Mend() string { return mends[c] }

// Because returns the refusal with a cause.
func (r *Refusal) Because(cause Cause) *Refusal {
	caused := *r
	caused.Cause = cause
	return &caused
}
