package detectors

import (
	"unicode"
	"unicode/utf8"
)

const email Type = "email"

const (
	maxLocalPart = 64
	maxDomain    = 253
)

// fileEndings keep logo@2x.png and module@v1.2.zip from being addresses.
var fileEndings = words(`png jpg jpeg gif svg webp avif ico js mjs cjs ts tsx jsx css json html yaml yml txt pdf zip gz tgz
	lock mod service socket timer target patch go`)

// findEmail reads outwards from an @.
func findEmail(text []byte, at int) (start, end int, ok bool) {
	if end = readDomain(text, at+1); end == 0 {
		return 0, 0, false
	}
	start = at
	for start > 0 && at-start < maxLocalPart {
		if b := text[start-1]; is(b, base64URL|dot) || b == '+' || b == '\'' && isApostrophe(text, start-1, end) {
			start--
		} else if r, size := utf8.DecodeLastRune(text[:start]); size == 2 && unicode.IsLetter(r) {
			start -= size // Latin, Greek or Cyrillic; Hangul and Han touch an address without being part of it
		} else {
			break
		}
	}
	if byteAt(text, start-1) == '\\' && isEscapeLetter(text[start]) && at-start > 1 {
		start++
	}
	start = skip(text[:at], start, dot|dash|plusSlash)
	_, inURL := userinfoStart(text, at)
	isRemote := string(text[start:at]) == "git" || byteAt(text, end) == ':' && isRemotePath(text, end+1)
	return start, end, start < at && !inURL && !isRemote
}

// stringPrefixes may touch an opening quote, in Python and SQL.
var stringPrefixes = words(`b u r f rb br n e`)

// isApostrophe tells o'neil@ from a quote around the address that ends at text[end].
func isApostrophe(text []byte, at, end int) bool {
	word := skipBack(text, at, letter, len("rb")+1)
	return word < at && (byteAt(text, end) != '\'' || !stringPrefixes.has(text[word:at]))
}

// isRemotePath recognises what follows the colon for scp and git.
func isRemotePath(text []byte, at int) bool {
	return oneOf(byteAt(text, at), "/~") || hasAt(text, skipUpTo(text, at, anyBase64|dot, maxDomain)-len(".git"), ".git")
}

// readDomain returns the end of the last label that could be a top-level domain.
func readDomain(text []byte, at int) int {
	text = text[:min(len(text), at+maxDomain)]
	end := 0
	for i, labels := at, 1; isAt(text, i, alnum); labels++ {
		next := skip(text, i, alnum|dash)
		if top := skip(text, i, letter); labels > 1 && top-i >= 2 && !isAt(text, top, digit) {
			if end = top; fileEndings.has(text[i:top]) {
				end = 0
			}
		}
		if !isAt(text, next, dot) || labels == 1 && isVersion(text, i) {
			break
		}
		i = next + 1
	}
	return end
}

func isVersion(text []byte, at int) bool {
	if text[at] == 'v' {
		at++
	}
	end := skip(text, at, digit)
	return end > at && isAt(text, end, dot) && isAt(text, end+1, digit)
}

// userinfoStart returns where the user name starts, if the @ belongs to scheme://user:password@host.
func userinfoStart(text []byte, at int) (start int, ok bool) {
	const maxUserinfo = 256
	ats := 0
	for start = at; start > max(0, at-maxUserinfo); start-- {
		switch b := text[start-1]; {
		case b == '/':
			return start, hasAt(text, start-len("://"), "://")
		case b == '@':
			if ats++; ats > 2 {
				return 0, false
			}
		case !is(b, visible) || is(b, quote):
			return 0, false
		}
	}
	return 0, false
}
