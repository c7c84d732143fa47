// Package credential reads passwords and keys. A label such as "password" is followed by source code,
// documentation and samples far more often than by a credential, and this package tells them apart.
package credential

import (
	"bytes"
	"slices"
	"strings"

	"github.com/hushproc/hushproc/detectors/internal/ascii"
	"github.com/hushproc/hushproc/detectors/internal/match"
)

var (
	// StockWords are types, states and well-known defaults.
	StockWords = ascii.NewWordSet(`string str text varchar char bytes byte int integer number boolean bool object any
		required optional read write admin root user guest test testing demo default postgres mysql redis mongo mariadb
		rabbitmq foo bar baz foobar foobared sekrit enabled disabled incorrect invalid wrong expired correct valid
		changed reset updated protected encrypted hashed plain plaintext value same auto env file prompt input never
		always self this await new function include omit abc123 1234 12345 xxx deprecated sensitive unchanged present
		failed error success accepted`)

	// sampleParts give away a value that stands for a real one.
	sampleParts = []string{
		"your", "example", "sample", "placeholder", "changeme", "change_me", "change-me", "changeit", "dummy",
		"redacted",
		"replace", "insert", "xxxx", "****", "...", "…", "••", "_here", "-here",
	}
	// labelParts make a word the name of a credential rather than one.
	labelParts = []string{"pass", "pwd", "secret", "token", "key", "cred", "auth"}

	algorithms = match.MustShape(`(?i)(sha|md|base|utf|aes|argon|pbkdf|bcrypt|scrypt|x-?\d|` +
		`oauth|rfc|pkcs|u?int|float|ed|hs|rs|v|ipv|http|tls|ssh|win|iso)-?\d{1,5}`)
)

var samples, credentialNames = ascii.NewPartSet(sampleParts), ascii.NewPartSet(labelParts)

// sampleWindow is how much of a value is searched for the marks of a sample:
// far into a long random value, they turn up by chance.
const sampleWindow = 64

// isNameOfCredential recognises DB_PASSWORD, apiKey, my-secret and X-Api-Key-V2.
func isNameOfCredential(value []byte) bool {
	name := withoutVersion(withoutLineEnd(value))
	if !ascii.Only(name, ascii.Letter|ascii.NameSeparator|ascii.PlusSlash) {
		return isNameOfType(name)
	}
	isSnakeCase := ascii.Count(name, ascii.Underscore) > 0 &&
		changesOfKind(name) <= 2*ascii.Count(name, ascii.Underscore)
	return mentionsCredential(name) && (len(name) < 12 || isSnakeCase || IsWordy(name)) || isNameOfType(name)
}

var typeWords = []string{"Password", "Credential", "PrivateKey", "SecretKey", "SigningKey"}

// isNameOfType recognises HTTPPasswordMgr and ed25519.Ed25519PrivateKey, as annotations have them.
func isNameOfType(value []byte) bool {
	if len(value) > sampleWindow || !ascii.Only(value, ascii.Identifier|ascii.Dot) {
		return false
	}
	classes := ascii.ClassesIn(value)
	hasNoDigits := classes&ascii.Digit == 0
	return classes&ascii.Upper != 0 && slices.ContainsFunc(typeWords, func(word string) bool {
		isKeyOfAlgorithm := strings.HasSuffix(word, "Key") && bytes.HasSuffix(value, []byte(word))
		return isKeyOfAlgorithm || hasNoDigits && bytes.Contains(value, []byte(word))
	})
}

// withoutLineEnd takes off the written-out line break of a literal such as 'secret\n'.
func withoutLineEnd(value []byte) []byte {
	if bytes.HasSuffix(value, []byte(`\n`)) {
		return bytes.TrimRight(value[:len(value)-1], `\`)
	}
	return value
}

func withoutVersion(name []byte) []byte {
	v := len(name) - len("-v2")
	if ascii.IsAt(name, v, ascii.Dash|ascii.Underscore) && ascii.HasAt(name, v+1, "v") &&
		ascii.Is(name[v+2], ascii.Digit) {
		return name[:v]
	}
	return name
}

// Some of the commonest passwords only happen to end in "key".
var noKeys = ascii.NewPartSet(strings.Fields("monkey donkey turkey hockey jockey mickey whiskey smokey"))

func mentionsCredential(value []byte) bool {
	return credentialNames.Within(value) && !noKeys.Within(value)
}
