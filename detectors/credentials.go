package detectors

import (
	"bytes"
	"strings"
)

// A label such as "password" is followed by source code, documentation and
// samples far more often than by a credential, and a false secret costs a
// whole message. This file tells them apart.

var (
	// absent says that there is no value.
	absent = words(`null nil none n/a na undefined unknown empty blank unset missing true false yes no redacted removed hidden
		masked filtered omitted scrubbed censored tbd todo 없음 미상`)

	// stockWords are types, states and well-known defaults.
	stockWords = words(`string str text varchar char bytes byte int integer number boolean bool object any required optional
		read write admin root user guest test testing demo default postgres mysql redis mongo mariadb rabbitmq foo bar baz foobar
		enabled disabled incorrect invalid wrong expired correct valid changed reset updated protected encrypted hashed
		plain plaintext value same auto env file prompt input never always self this await new function include omit
		abc123 1234 12345 xxx deprecated sensitive unchanged present failed error success accepted`)

	// sampleParts give away a value that stands for a real one.
	sampleParts = []string{
		"your", "example", "sample", "placeholder", "changeme", "change_me", "change-me", "changeit", "dummy", "redacted",
		"replace", "insert", "xxxx", "****", "...", "…", "••", "_here", "-here",
	}
	// labelParts make a word the name of a credential rather than one.
	labelParts = []string{"pass", "pwd", "secret", "token", "key", "cred", "auth"}

	proseWords = words(`the is are was be been must should can cannot can't not no your you please enter this that for with if
		or will has have does required invalid least too use used using characters password token key see`)

	algorithms = mustShape(`(?i)(sha|md|base|utf|aes|argon|pbkdf|bcrypt|scrypt|x-?\d|oauth|rfc|pkcs|u?int|float|ed|hs|rs|v|ipv|http|tls|ssh|win|iso)-?\d{1,5}`)
)

func isAbsent(value []byte) bool { return absent.has(value) }

// isTechnicalTerm recognises sha256, UTF-8 and base64Encoded.
func isTechnicalTerm(value []byte) bool {
	end := algorithms.longest(value, 0)
	return end > 0 && (len(value)-end <= 2 || is(value[end], nameSeparator) && len(value) < 20 || count(value[end:], digit) == 0 && isWordy(value[end:]))
}

func hasProse(value []byte) bool {
	for at := 0; at < len(value); {
		end := skip(value, at, visible|wide)
		if is(value[at], lower) && proseWords.has(value[at:end]) {
			return true
		}
		at = end + 1
	}
	return false
}

// A partSet finds any of a few strings, in any letter case.
type partSet [256][]string

func newPartSet(parts []string) *partSet {
	var set partSet
	for _, part := range parts {
		set[part[0]] = append(set[part[0]], part)
	}
	return &set
}

func (p *partSet) within(value []byte) bool {
	for i, b := range value {
		for _, part := range p[toLower(b)] {
			if hasAt(value, i, part) {
				return true
			}
		}
	}
	return false
}

var samples, credentialNames = newPartSet(sampleParts), newPartSet(labelParts)

// sampleWindow is how much of a value is searched for the marks of a sample:
// far into a long random value, they turn up by chance.
const sampleWindow = 64

// isSampleToken recognises the documentation's stand-in for a vendor's token.
// One that only fails its checksum is no sample: a typo away from a real
// token, it still gives that token away.
func isSampleToken(token []byte, genuine check) bool {
	head := token[:min(len(token), sampleWindow)]
	marked := samples.within(head) && (isWordy(head) || bytes.Contains(head, []byte("EXAMPLE")) || longestRepeat(head) >= 8) ||
		bytes.HasSuffix(token, []byte("000000000000"))
	return marked && (genuine == nil || !genuine(token))
}

func longestRepeat(value []byte) int {
	longest, run := 0, 0
	for i, b := range value {
		if run++; i == 0 || b != value[i-1] {
			run = 1
		}
		longest = max(longest, run)
	}
	return longest
}

// isStandIn recognises samples, templates, references and masks.
func isStandIn(value []byte) bool {
	first, last := value[0], value[len(value)-1]
	head := value[:min(len(value), sampleWindow)]
	switch {
	case first == '<' && (last == '>' || only(value[1:], letter|dash|underscore)), first == '[' && (last == ']' || only(value[1:], letter)),
		first == '{' && (last == '}' || value[1] == '{'), first == '(' && last == ')', first == '%' && (last == '%' || len(value) <= 4 || value[1] == '('),
		first == '$' && (oneOf(value[1], "{(") || only(value[1:], identifier|dot) && (isWordy(value[1:]) || classesIn(value)&lower == 0 || len(value) < 6)),
		// A list or a type that opens here, and a flag's bits.
		oneOf(first, "[{(") && (value[1] == ']' || value[1] == '?' || only(value[1:], identifier) && isWordy(value[1:])),
		first == '*' && isTechnicalTerm(value[1:]), hasAt(value, 0, "&#"), hasAt(value, 0, "&lt;"),
		len(value) <= len("0xffffffff") && hasAt(value, 0, "0x") && only(value[2:], hex),
		oneOf(first, "@:!#&*") && only(value[1:], letter|underscore|dot) && isWordy(value[1:]):
		return true
	case bytes.Contains(head, []byte("${")), bytes.Contains(head, []byte("{{")), bytes.Contains(head, []byte("#{")),
		bytes.Contains(head, []byte("://")), hasAt(value, 0, "arn:"), hasAt(value, 0, "enc["), isPath(value):
		return true
	}
	if samples.within(head) && (len(value) < 24 || isWordy(head) || longestRepeat(head) >= 6 || classesIn(head)&(dot|symbol|wide) != 0 || bytes.Contains(head, []byte("EXAMPLE"))) {
		return true
	}
	return isAbsent(value) || stockWords.has(value) || longestRepeat(head) == len(head) || classesIn(value)&alnum == 0
}

func isPath(value []byte) bool {
	return (oneOf(value[0], "/~") || hasAt(value, 0, "./") || hasAt(value, 0, "../") || hasAt(value, 1, `:\`) || bytes.Count(value, []byte("/")) > 1) && isWordy(value)
}

// isWordy reports whether most of the value is pronounceable words, as a name is and a key is not.
func isWordy(value []byte) bool {
	value = value[:min(len(value), 2*sampleWindow)]
	inWords := 0
	for at := 0; at < len(value); {
		end := skip(value, at, upper)
		if end-at > 1 && isAt(value, end, lower) {
			end--
		} else if end-at <= 1 {
			end = skip(value, end, lower)
		}
		isAbbreviation := end-at <= 4 && !isAt(value, at-1, alnum) && !isAt(value, end, alnum) && end-at < len(value)
		if isAbbreviation || isPronounceable(value[at:end]) {
			inWords += end - at
		}
		at = max(end, at+1)
	}
	return inWords*10 >= count(value, alnum)*7
}

func isPronounceable(word []byte) bool {
	vowels, consonants := 0, 0
	for _, b := range word {
		if consonants++; strings.IndexByte("aeiouy", toLower(b)) >= 0 {
			vowels, consonants = vowels+1, 0
		}
		if consonants > 4 {
			return false
		}
	}
	return len(word) >= 3 && vowels*5 >= len(word) && (len(word) < 5 || !only(word, hexLetter))
}

// isNameOfCredential recognises DB_PASSWORD, apiKey, my-secret and X-Api-Key-V2.
func isNameOfCredential(value []byte) bool {
	if v := len(value) - len("-v2"); isAt(value, v, dash|underscore) && hasAt(value, v+1, "v") && is(value[v+2], digit) {
		value = value[:v]
	}
	return only(value, letter|nameSeparator|plusSlash) && mentionsCredential(value) && (isWordy(value) || len(value) < 12)
}

// Some of the commonest passwords only happen to end in "key".
var noKeys = newPartSet(strings.Fields("monkey donkey turkey hockey jockey mickey whiskey smokey"))

func mentionsCredential(value []byte) bool {
	return credentialNames.within(value) && !noKeys.within(value)
}

// isGenerated recognises what a password generator makes: both cases, and
// kinds of character that change more often than in any word or code.
func isGenerated(value []byte) bool {
	const shortest = 10
	head, changes := value[:min(len(value), sampleWindow)], 0
	for i := 1; i < len(head); i++ {
		if classes[head[i]]&alnum != classes[head[i-1]]&alnum {
			changes++
		}
	}
	return len(head) >= shortest && changes*2 >= len(head) && count(head, upper) > 0 && count(head, lower) > 0 && !isWordy(head)
}

// isPassword judges a value that has its own delimiters.
func isPassword(value []byte) bool {
	const shortest, longest = 4, 256
	if len(value) < shortest || len(value) > longest || isStandIn(value) || isNameOfCredential(value) {
		return false
	}
	all := classesIn(value)
	if all&space != 0 { // a passphrase, unless it is a message
		return all&(lineBreak|wide|quote) == 0 && is(value[0], alnum) && !hasProse(value) && !mentionsCredential(value) &&
			(only(value, lower|blank) && count(value, blank) >= 2 || all&digit != 0 && count(value, blank) <= 3 && all&dot == 0)
	}
	if all&digit == 0 && (all&wide != 0 || all&(dot|underscore) != 0 && only(value, letter|nameSeparator) && isWordy(value)) {
		return false // a translation, or the name of a setting
	}
	return !oneOf(value[0], ",;)") && !isCode(value) || isGenerated(value)
}

// isWholePassword judges a field's or a literal's value. Code is seldom quoted,
// so there a digit is enough to tell Blue.Falcon7 from a path of names.
func isWholePassword(value []byte) bool {
	return isPassword(value) || len(value) >= 8 && count(value, digit) > 0 && only(value, visible) && isCode(value) &&
		!isStandIn(value) && !mentionsCredential(value)
}

// isCode recognises a call, an index or a path of names.
func isCode(value []byte) bool {
	start := skipUpTo(value, 0, symbol, 1)
	end := skip(value, start, identifier|dot)
	name := value[start:end]
	if len(name) == 0 || !is(name[0], letter|underscore) {
		return false
	}
	if rest := value[end:]; len(rest) > 0 && (oneOf(rest[0], "([{<") || hasAt(rest, 0, "->") || hasAt(rest, 0, "::") || hasAt(rest, 0, "?.")) {
		return isWordy(name) || len(name) < 4 && only(name, lower|dot) || count(name, dot|underscore) > 0 || isTechnicalTerm(name) || len(rest) <= 2 ||
			rest[0] == '(' && oneOf(value[len(value)-1], ")}") && len(name) >= len("string") && count(name, digit) <= 2
	}
	return end == len(value) && count(name, dot) > 0 && (isWordy(name) || classesIn(name)&digit == 0 && len(name) < 24)
}

// isKey judges a value under a name that surely means a credential.
func isKey(value []byte) bool {
	const shortest = 8
	if len(value) < shortest || !only(value, visible) || isStandIn(value) || isNameOfCredential(value) || isCode(value) || isPublicKey(value) {
		return false
	}
	all := classesIn(value)
	return !oneOf(value[0], ",;)") && (!isWordy(value) || all&digit != 0 && !isTechnicalTerm(value) || all&nameSeparator == 0 && len(value) >= 12 && only(value, lower))
}

// isRandomKey is for names such as "token", which mean many things.
func isRandomKey(value []byte) bool {
	const shortest = 16
	if len(value) < shortest || len(value) == 42 && hasAt(value, 0, "0x") { // a contract's address
		return false
	}
	all := classesIn(value)
	return all&letter != 0 && (all&digit != 0 || count(value, upper)*4 >= len(value) && all&lower != 0) && !isWordy(value) &&
		!bytes.ContainsAny(value, "()[]{}<>,") && isKey(value)
}

var publicPrefixes = mustShape(`pk_(live|test)_|sb_publishable_|(b?tok|iauth)_[[:alnum:]]{24}|phc_|pk\.eyJ`)

func isPublicKey(value []byte) bool { return publicPrefixes.longest(value, 0) > 0 }

// bareEnd returns the end of a credential that has no quotes, or at if there is none.
func bareEnd(text []byte, at int) int {
	const maxSeparators = 4 // as many as an Argon2 hash has
	end := at
	for separators := 0; end < len(text) && is(text[end], visible) && !is(text[end], quote); end++ {
		b := text[end]
		if !is(b, symbol) {
			continue
		}
		if oneOf(b, "&;,") { // the next setting of a query or a connection string
			if name := skipUpTo(text, end+1, base64URL|blank|dot, maxPadding); name > end+1 && byteAt(text, name) == '=' || hasAt(text, end, "&amp;") {
				break
			}
		}
		if b == '\\' && (isEscapeLetter(byteAt(text, end+1)) || isAt(text, end+1, quote)) || b == '<' && (byteAt(text, end+1) == '/' || hasAt(text, end, "<br")) {
			break
		}
		if b != '=' && b != ':' {
			continue
		}
		// A label within means that this is no one value; stopping keeps the work linear.
		if separators++; separators > maxSeparators || end-at > 2 && isAt(text, end+1, alnum|dash) && credentialNames.within(text[max(at, end-len("password")):end]) {
			return at
		}
	}
	for end > at && (oneOf(text[end-1], ".,;:") || oneOf(text[end-1], ")]}") && !bytes.ContainsAny(text[at:min(end, at+sampleWindow)], "([{")) {
		end--
	}
	return end
}

// isVariable recognises what source code would assign: a name, perhaps with a number.
func isVariable(value []byte) bool {
	humps := count(value, upper)
	isCamelCase := is(value[0], lower) && humps > 0 && humps*4 <= len(value)
	return only(value, identifier) && is(value[0], letter|underscore) && (classesIn(value)&digit == 0 && (isWordy(value) || len(value) < 8 || isCamelCase) ||
		isTechnicalTerm(value) || count(value, underscore) > 0 && isWordy(value) && count(value, digit) <= 2)
}

// readBare makes a reader of a check, for values without quotes.
func readBare(valid check) reader {
	return func(text []byte, at int) int {
		end := bareEnd(text, at)
		if end == at || isAt(text, end, quote) && oneOf(text[end-1], "([=") || isVariable(text[at:end]) || !valid(text[at:end]) {
			return 0
		}
		return end
	}
}

// readPassword reads a password that has no quotes.
func readPassword(text []byte, at int) int {
	end := bareEnd(text, at)
	value := text[at:end]
	if !isPassword(value) || isAt(text, end, quote) && oneOf(text[end-1], "([=") {
		return 0
	}
	endsLine := end == len(text) || is(text[end], lineBreak)
	isSetting := byteAt(text, at-1) == '=' && isAt(text, at-2, alnum) // NAME=value, as no formatted code assigns
	switch {
	case only(value, letter|dash) && isWordy(value):
		inSettings := isSetting && (is(text[at-2], upper) && !oneOf(byteAt(text, end), ",)") || oneOf(byteAt(text, end), ";&") && isAt(text, end+1, letter))
		if !inSettings && (!endsLine || !only(value, lower|dash) || len(value) < 6 || hasAt(text, at-2, "= ")) {
			return 0
		}
	case isVariable(value), only(value, letter|plusSlash|nameSeparator) && isWordy(value):
		return 0
	case only(value, identifier) && is(value[0], letter) && count(value, digit) == 1 && !isSetting && credentialNames.within(value):
		return 0 // password2, in a form's code
	}
	return end
}

// readSpokenPassword reads a password in a sentence, where only its look sets it apart from the next word.
func readSpokenPassword(text []byte, at int) int {
	if isAt(text, at-1, quote) && hasAt(text, at-len(` is "`), " is ") {
		if value, ok := quotedAt(text, at-1); ok && isPassword(text[at:value.end]) {
			return value.end
		}
	}
	end := bareEnd(text, at)
	value := text[at:end]
	if len(value) < 6 || classesIn(value)&letter == 0 || oneOf(value[0], "-=([<{/") || isTechnicalTerm(value) || isDate(value) {
		return 0
	}
	inner := value[1 : len(value)-1]
	if classesIn(value)&digit == 0 && !bytes.ContainsAny(inner, "!@#$%^&*") || bytes.ContainsAny(inner, "/=") && isWordy(value) ||
		is(value[0], digit) && count(value, dash) > 0 && isWordy(value) || isVariable(value) || !isPassword(value) {
		return 0
	}
	return end
}
