package detectors

import "bytes"

// On a command line a space may stand where other text has a colon: --token abc.

// commandReach is how far before an option its command's name may stand.
const commandReach = 160

// atOption reads the value after " --name " or a Dockerfile's "ENV NAME ".
func (s *Scanner) atOption(text []byte, start, name int) {
	end := skipUpTo(text, name, base64URL, maxNameLength)
	if end == name || byteAt(text, end) != ' ' || is(text[start], lower) || start < s.labelledTo {
		return
	}
	f := s.detector.names.classify(text[name:end])
	if f.labels == nil {
		return
	}
	// A manual follows an option with words, so a secret must stand out from them.
	if at := end + 1; f.labels[0].info.Kind != Secret || isAt(text, at, quote) || readSpokenPassword(text, at) > 0 {
		s.afterLabel(f, text, at)
	}
}

// isOptionOf reports whether the command that holds text[at] names one of the programs.
func isOptionOf(text []byte, at int, programs ...string) bool {
	command := text[max(0, at-commandReach):at]
	for _, program := range programs {
		if name := bytes.LastIndex(command, []byte(program)); name >= 0 && !bytes.ContainsAny(command[name:], "|;&") {
			return true
		}
	}
	return false
}

// findCurlPassword finds the password of curl -u user:password.
func findCurlPassword(text []byte, at int) (start, end int, ok bool) {
	user := skipUpTo(text, skip(text, at+1, letter|dash)+1, quote, 1)
	colon := skipUpTo(text, user, base64URL|dot, maxLocalPart)
	if byteAt(text, colon) == '@' {
		colon = skipUpTo(text, colon+1, anyBase64|dot, maxLocalPart)
	}
	if byteAt(text, colon) != ':' {
		return 0, 0, false
	}
	end = readSpokenPassword(text, colon+1)
	return colon + 1, end, end > 0 && isOptionOf(text, at, "curl")
}

// findMySQLPassword finds the password of mysql -ppassword.
func findMySQLPassword(text []byte, at int) (start, end int, ok bool) {
	start = skipUpTo(text, at+len(" -p"), quote, 1)
	end = readSpokenPassword(text, start)
	return start, end, end > 0 && text[at+2] == 'p' && isOptionOf(text, at, "mysql", "mariadb")
}
