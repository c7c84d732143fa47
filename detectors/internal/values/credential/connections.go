package credential

import (
	"bytes"

	"github.com/hushproc/hushproc/detectors/internal/ascii"
	"github.com/hushproc/hushproc/detectors/internal/match"
	"github.com/hushproc/hushproc/detectors/internal/values/network"
)

// Passwords in the forms that database clients take: URLs, connection strings and .pgpass.

// FindURLPassword finds the password of scheme://user:password@host, from its @.
func FindURLPassword(text []byte, at int) (start, end int, ok bool) {
	user, inURL := network.UserinfoStart(text, at)
	if ascii.HasAt(text, at, "@tcp(") || ascii.HasAt(text, at, "@unix(") { // MySQL's form has no scheme
		user, inURL = max(user, ascii.SkipBack(text, at, ascii.AnyBase64|ascii.Dot|ascii.Symbol, network.MaxLocalPart)),
			true
	}
	if !inURL || ascii.ByteAt(text, ascii.SkipUpTo(text, at+1, ascii.Base64URL|ascii.Dot, network.MaxDomain)) == '@' {
		return 0, 0, false
	}
	colon := bytes.IndexByte(text[user:at], ':')
	// Git hosts take a token as the user. Shorter ones are public, as Sentry's are.
	const shortestToken = 40
	if colon < 0 && at-user >= shortestToken {
		return user, at, IsRandomKey(text[user:at])
	}
	start = user + colon + 1
	// In http://host:8080?to=a@example.com, what follows the colon is a port.
	port := ascii.Skip(text, start, ascii.Digit)
	if isPort := port > start && ascii.OneOf(text[port], "?#,"); colon < 0 || isPort {
		return 0, 0, false
	}
	return start, at, IsWholePassword(text[start:at]) && !bytes.Equal(text[user:start-1], text[start:at])
}

// FindBracedPassword finds the password of ODBC's Pwd={password}, in which }} stands for one brace.
func FindBracedPassword(text []byte, at int) (start, end int, ok bool) {
	start = at + len("={")
	if !ascii.HasAt(text, at-len("pwd"), "pwd") && !ascii.HasAt(text, at-len("password"), "password") {
		return 0, 0, false
	}
	for end = start; end < min(len(text), start+longestPassword) && !ascii.Is(text[end], ascii.LineBreak); end++ {
		if text[end] != '}' {
			if ascii.HasAt(text, end, "d={") { // the next one, which keeps the work linear
				break
			}
			continue
		}
		next := ascii.ByteAt(text, end+1)
		if next == ';' || next == 0 || ascii.Is(next, ascii.Quote|ascii.Space) {
			// Templates put a variable's name or an expression in the same braces.
			value := text[start:end]
			isExpression := IsVariable(value) || mentionsCredential(value) || !standsOutFromWords(value)
			return start, end, IsPassword(value) && (isGenerated(value) || !isExpression)
		}
	}
	return 0, 0, false
}

// FindOraclePassword finds the password of user/password@service, from its @.
func FindOraclePassword(text []byte, at int) (start, end int, ok bool) {
	if !network.FollowsSlash(text, at, network.MaxLocalPart+len("/")) {
		return 0, 0, false
	}
	start = ascii.SkipBack(text, at, ascii.Visible&^(ascii.Quote|ascii.PlusSlash), network.MaxLocalPart)
	if ascii.ByteAt(text, start-1) != '/' {
		return 0, 0, false
	}
	user := ascii.SkipBack(text, start-1, ascii.Identifier, network.MaxLocalPart)
	return start, at, opensOracleLogin(text, user) && IsPassword(text[start:at]) && !IsVariable(text[start:at])
}

func opensOracleLogin(text []byte, at int) bool {
	followsDriver := ascii.HasAt(text, at-len(":thin:"), ":thin:") || ascii.HasAt(text, at-len(":oci:"), ":oci:")
	return followsDriver ||
		ascii.ByteAt(text, at-1) == ' ' && isOptionOf(text, at, "sqlplus ", "expdp ", "impdp ", "sqlldr ")
}

var (
	pgpassMiddle  = match.MustShape(`:(\d{4,5}|\*):([\w.-]{1,63}|\*):([\w.@-]{1,63}|\*):`)
	postgresPorts = match.MustShape(`:([56]43\d|\d[56]43\d|6543|25060|26257|\*):`)
)

// FindPgpassPassword finds the password of a line host:port:database:user:password, from the colon before the port.
func FindPgpassPassword(text []byte, at int) (start, end int, ok bool) {
	if start = pgpassMiddle.Longest(text, at); start == 0 {
		return 0, 0, false
	}
	host := ascii.SkipBack(text, at, ascii.Base64URL|ascii.Dot, network.MaxDomain)
	if ascii.ByteAt(text, at-1) == '*' {
		host--
	}
	if host == at || !opensPgpassLine(text, host) {
		return 0, 0, false
	}
	end = ascii.SkipUpTo(text, start, ascii.Visible&^ascii.Quote|ascii.Wide, longestPassword)
	if escape := bytes.Index(text[start:end], []byte(`\n`)); escape >= 0 {
		end = start + escape
	}
	value := text[start:end]
	wordsFollow := ascii.IsAt(text, end, ascii.Blank) && ascii.IsAt(text, end+1, ascii.Alnum)
	if wordsFollow || !IsWholePassword(value) {
		return 0, end, false
	}
	hasMoreFields := bytes.Count(value, []byte(":")) > bytes.Count(value, []byte(`\:`))
	if hasUsualPort := postgresPorts.Longest(text, at) > 0; hasUsualPort {
		return start, end, isGenerated(value) || !hasMoreFields
	}
	return start, end, isGenerated(value) && !hasMoreFields
}

// opensPgpassLine allows a quote, a diff's plus, or the file's name as grep prints it, before the host.
func opensPgpassLine(text []byte, at int) bool {
	before := ascii.ByteAt(text, at-1)
	if before == ':' {
		return bytes.Contains(text[max(0, at-len("pgpass.conf:1000:")):at], []byte("pgpass"))
	}
	return !ascii.Is(before, ascii.Visible&^ascii.Quote) || before == '+'
}
