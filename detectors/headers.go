package detectors

import (
	"bytes"
	"encoding/base64"
)

// Credentials in the forms that protocols give them: headers, URLs and PEM blocks.

var authScheme = mustShape(`(?i)(bearer|basic|token|bot|apikey|api-key|key|negotiate|ntlm|oauth|ssws|jwt) `)

// readAuthorization reads a scheme and its credential, or a credential alone.
func readAuthorization(text []byte, at int) int {
	if credential := authScheme.longest(text, at); credential > 0 {
		return readKey(text, credential)
	}
	return readRandomKey(text, at)
}

func findBearer(text []byte, at int) (start, end int, ok bool) {
	start = at + len("bearer ")
	end = skipPadding(text, skip(text, start, anyBase64|dot))
	end = skipBack(text, end, dot, end-start)
	return start, end, isRandomKey(text[start:end])
}

func findBasic(text []byte, at int) (start, end int, ok bool) {
	start = at + len("basic ")
	end = skipPadding(text, skip(text, start, alnum|plusSlash))
	return start, end, isBasicCredential(text[start:end])
}

// isBasicCredential accepts user:password in base64.
func isBasicCredential(value []byte) bool {
	var buffer [192]byte
	if len(value) < 12 || len(value)%4 != 0 || base64.StdEncoding.DecodedLen(len(value)) > len(buffer) {
		return false
	}
	n, err := base64.StdEncoding.Decode(buffer[:], value)
	user, password, found := bytes.Cut(buffer[:n], []byte(":"))
	return err == nil && found && only(buffer[:n], visible|blank) && (isPassword(password) || isRandomKey(user))
}

// findURLPassword finds the password of scheme://user:password@host, from its @.
func findURLPassword(text []byte, at int) (start, end int, ok bool) {
	host := skipUpTo(text, at+1, base64URL|dot, maxDomain)
	user, inURL := userinfoStart(text, at)
	if hasAt(text, at, "@tcp(") || hasAt(text, at, "@unix(") { // MySQL's form has no scheme
		user, inURL = max(user, skipBack(text, at, anyBase64|dot|symbol, maxLocalPart)), true
	}
	if !inURL || byteAt(text, host) == '@' {
		return 0, 0, false
	}
	colon := bytes.IndexByte(text[user:at], ':')
	// Git hosts take a token as the user. Shorter ones are public, as Sentry's are.
	const shortestToken = 40
	if colon < 0 && at-user >= shortestToken {
		return user, at, isRandomKey(text[user:at])
	}
	start = user + colon + 1
	// In http://host:8080?to=a@example.com, what follows the colon is a port.
	if port := skip(text, start, digit); colon < 0 || port > start && oneOf(text[port], "?#,") {
		return 0, 0, false
	}
	return start, at, isPassword(text[start:at]) && !bytes.Equal(text[user:start-1], text[start:at])
}

// isCookies accepts a Cookie header in which some value is random.
func isCookies(header []byte) bool {
	for cookie := range bytes.SplitSeq(header, []byte(";")) {
		if _, value, _ := bytes.Cut(cookie, []byte("=")); isRandomKey(value) {
			return true
		}
	}
	return false
}

func readCookies(text []byte, at int) int {
	// After an equals sign this is one cookie of a header, whose rest must not be read again.
	if byteAt(text, skipBack(text, at, blank, maxPadding)-1) == '=' {
		return 0
	}
	end := at
	for {
		name := skipUpTo(text, end, base64URL|dot, maxNameLength)
		if name == end || byteAt(text, name) != '=' {
			break
		}
		for end = name; isAt(text, end, anyBase64|dot) || oneOf(byteAt(text, end), "=%"); {
			end++
		}
		if !hasAt(text, end, "; ") || byteAt(text, skipUpTo(text, end+2, base64URL|dot, maxNameLength)) != '=' {
			break
		}
		end += len("; ")
	}
	if !isCookies(text[at:end]) {
		return 0
	}
	return end
}

// findPrivateKey finds a PEM block, or as much of one as there is.
func findPrivateKey(text []byte, at int) (start, end int, ok bool) {
	const dashes, maxHeaders, shortestLine = "-----", 256, 12
	title := skipUpTo(text, at+len(dashes), upper|digit|blank, maxNameLength)
	if !bytes.Contains(text[at:title], []byte("PRIVATE KEY")) || !hasAt(text, title, dashes) {
		return 0, 0, false
	}
	body := title + len(dashes)
	for i := body; i < len(text) && i < max(end, body)+maxHeaders; {
		if hasAt(text, i, dashes) {
			if footer := skipUpTo(text, i+len(dashes), upper|digit|blank, maxNameLength); end > 0 && hasAt(text, i, dashes+"end") {
				end = skipUpTo(text, footer, dash, len(dashes))
			}
			break
		}
		next := skip(text, i, alnum|plusSlash)
		if line := text[i:next]; len(line) >= shortestLine && !isWordy(line) && (end > 0 || !hasAt(text, next, "...") && !isSampleToken(line, nil)) {
			end = skipPadding(text, next)
		}
		i = max(next, i+1)
	}
	return at, end, end > 0
}
