package links

import (
	"bytes"
	"strings"
)

const (
	shortestOpaque = 16 // below this, a value under a vague name is more likely an id or a word
	shortestKey    = 32 // the same, where no name says "credential" at all
	deepestNesting = 3  // redirects within redirects, each percent-encoded once more
)

// hasCredential reports whether an unescaped URL, or one that it redirects to, grants access.
func hasCredential(url []byte) bool {
	rest := url[len("https://"):]
	if hasOwnCredential(rest) {
		return true
	}
	var scratch [DefaultMaxLength]byte
	decoded := scratch[:0]
	for depth := 0; !hasNestedCredential(rest); depth++ {
		if depth == deepestNesting || bytes.IndexByte(rest, '%') < 0 {
			return false
		}
		decoded = appendPercentDecoded(decoded[:0], rest)
		rest = decoded
	}
	return true
}

func hasNestedCredential(text []byte) bool {
	for _, rest := nextURL(text, 0); rest >= 0; {
		end, next := nextURL(text, rest)
		if end < 0 {
			end = len(text)
		}
		if hasOwnCredential(text[rest:end]) {
			return true
		}
		rest = next
	}
	return false
}

// hasOwnCredential takes a URL without its "https://".
func hasOwnCredential(rest []byte) bool {
	host, path := splitAuthority(rest)
	if at := bytes.LastIndexByte(host, '@'); at >= 0 {
		name, password, _ := bytes.Cut(host[:at], []byte(":"))
		// Git hosts take a token in place of the name.
		if isFilledIn(password) || len(name) >= shortestKey {
			return true
		}
		host = host[at+1:]
	}
	host, _, _ = bytes.Cut(host, []byte(":"))
	var query []byte
	if mark := bytes.IndexAny(path, "?#"); mark >= 0 {
		path, query = path[:mark], path[mark+1:]
	}
	return hasPathCredential(host, path) || hasParameterCredential(host, path, query)
}

func splitAuthority(rest []byte) (authority, path []byte) {
	for i, char := range rest {
		if char == '/' || char == '?' || char == '#' {
			return rest[:i], rest[i:]
		}
	}
	return rest, nil
}

// pathIssuers put the credential in the path, somewhere after one of the prefixes.
var pathIssuers = []struct {
	domain   string
	prefixes []string
}{
	{"files.1drv.com", []string{"/"}},
	{"up.1drv.com", []string{"/"}},
	{"boxcloud.com", []string{"/"}},
	{"box.com", []string{"/shared/static/"}},
	{"dropboxusercontent.com", []string{"/cd/", "/apitl/"}},
	{"content.dropboxapi.com", []string{"/apitul/"}},
	{"hooks.slack.com", []string{"/services/", "/commands/", "/workflows/", "/triggers/", "/actions/"}},
	{"files.slack.com", []string{"/upload/v1/"}},
	{"slack-files.com", []string{"/"}},
	{"discord.com", discordWebhooks},
	{"discordapp.com", discordWebhooks},
	{"api.telegram.org", []string{"/bot", "/file/bot"}},
	{"webhook.office.com", []string{"/webhookb2/"}},
	{"outlook.office.com", []string{"/webhook/"}},
	{"hooks.zapier.com", []string{"/hooks/catch/", "/hooks/standard/"}},
}

var discordWebhooks = []string{"/api/webhooks/", "/api/v9/webhooks/", "/api/v10/webhooks/"}

// issuerMarks holds the mark of each of pathIssuers, so that most hosts are dismissed at a glance.
var issuerMarks = func() (marks [256]bool) {
	for _, issuer := range pathIssuers {
		marks[markOf([]byte(issuer.domain))] = true
	}
	return marks
}()

const shortestIssuer = len("box.com")

// markOf mixes the two letters before a host's ".com" or ".org".
func markOf(host []byte) byte {
	return lower(host[len(host)-len("x.com")])*31 + lower(host[len(host)-len("ox.com")])
}

func hasPathCredential(host, path []byte) bool {
	if len(host) < shortestIssuer || !issuerMarks[markOf(host)] {
		return false
	}
	for _, issuer := range pathIssuers {
		if !isUnder(host, issuer.domain) {
			continue
		}
		for _, prefix := range issuer.prefixes {
			if hasPrefixFold(path, prefix) {
				secret := path[len(prefix):]
				return len(secret) >= len("12345/abcde") && isFilledIn(secret)
			}
		}
	}
	return false
}

func isUnder(host []byte, domain string) bool {
	return hasSuffixFold(host, domain) && (len(host) == len(domain) || host[len(host)-len(domain)-1] == '.')
}

// role is what a parameter's name says of its value.
type role uint8

const (
	ordinary    role = iota
	signing          // part of a signed URL's grant, good for that URL alone
	certain          // a credential of wider use, whatever it looks like
	likely           // a credential when it is opaque
	token            // likely, but also a paging cursor
	signature        // likely, but also a search engine's click tracking
	byValue          // a credential when the value has a known form
	code             // OAuth's or an Azure Function's key, but usually a product or a country
	discordHash      // a credential on Discord's hosts
	grantMark        // no credential itself: it stands beside the signature of a signed URL
)

// roles is keyed by names in lower case and without separators.
var roles = func() map[string]role {
	byName := map[string]role{}
	for role, names := range map[role]string{
		signing: `xamzsignature xamzcredential xamzsecuritytoken xgoogsignature xgoogcredential
			xosssignature xosscredential xosssecuritytoken securitytoken qsignature xcossecuritytoken
			tempauth authkey rlkey pubsecret hdnts hdnea hdntl jwt`,
		certain: `accesstoken idtoken refreshtoken
			authtoken privatetoken oauthtoken oauthsignature clientsecret password passwd`,
		likely: `apikey apitoken accesskey secret secretkey sessiontoken resettoken logintoken auth
			authorization hmac subscriptionkey pwd jsessionid phpsessid`,
		token:       "token",
		signature:   "sig signature sign",
		byValue:     "key t",
		code:        "code",
		discordHash: "hm",
		grantMark:   "sv awsaccesskeyid googleaccessid ossaccesskeyid keypairid expires",
	} {
		for name := range strings.FieldsSeq(names) {
			byName[name] = role
		}
	}
	return byName
}()

func roleOf(name []byte) role {
	var scratch [32]byte
	if len(name) > len(scratch) {
		return ordinary
	}
	folded := scratch[:0]
	for _, char := range name {
		if char != '-' && char != '_' {
			folded = append(folded, lower(char))
		}
	}
	return roles[string(folded)]
}

// hasParameterCredential reads the query and the fragment alike.
func hasParameterCredential(host, path, query []byte) bool {
	var signed, granted bool
	for len(query) > 0 {
		end := parameterLength(query)
		name, value, _ := bytes.Cut(query[:end], []byte("="))
		query = query[min(end+1, len(query)):]
		if !isFilledIn(value) {
			continue
		}
		role := roleOf(name)
		signed, granted = signed || role == signature, granted || role == grantMark
		if signed && granted || role.holdsCredential(value, host, path) {
			return true
		}
	}
	return false
}

func parameterLength(query []byte) (length int) {
	for length < len(query) && query[length] != '&' && query[length] != '?' && query[length] != '#' {
		length++
	}
	return length
}

func (r role) holdsCredential(value, host, path []byte) bool {
	switch r {
	case signing, certain:
		return true
	case likely:
		return isOpaque(value)
	case token:
		isCursor := hasSuffixFold(path, "/delta")
		return isOpaque(value) && !isCursor || isUnder(host, "githubusercontent.com")
	case signature:
		return isOpaque(value) && !hasPrefixFold(host, "www.google.") && !hasPrefixFold(host, "books.google.")
	case code:
		return len(value) >= shortestKey
	case discordHash:
		return isUnder(host, "discordapp.com") || isUnder(host, "discordapp.net")
	case byValue:
		return isOpaque(value) && (hasPrefixFold(value, "aiza") || hasPrefixFold(value, "xox"))
	case ordinary, grantMark:
	}
	// Akamai's token goes by any name.
	return bytes.Contains(value, []byte("~hmac=")) || bytes.Contains(value, []byte("~hmac%3"))
}

// isFilledIn tells a value from the blank that a manual leaves for it.
func isFilledIn(value []byte) bool {
	return len(value) > 0 && value[0] != '[' && bytes.IndexByte(value, '{') < 0 && !hasPrefixFold(value, "your") &&
		!hasPrefixFold(value, "%7b") && len(bytes.TrimLeft(value, "*.")) > 0 &&
		(value[0] != '$' || len(bytes.TrimLeft(value[1:], "ABCDEFGHIJKLMNOPQRSTUVWXYZ_")) > 0)
}

func isOpaque(value []byte) bool {
	return len(value) >= shortestOpaque
}
