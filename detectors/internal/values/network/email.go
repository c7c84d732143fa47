// Package network reads mail addresses and IP addresses.
package network

import (
	"bytes"
	"unicode"
	"unicode/utf8"

	"github.com/hushproc/hushproc/detectors/internal/ascii"
)

const (
	MaxLocalPart = 64
	MaxDomain    = 253
)

// fileEndings keep logo@2x.png and module@v1.2.zip from being addresses.
var fileEndings = ascii.NewWordSet(`png jpg jpeg gif svg webp avif ico js mjs cjs ts tsx jsx css json html yaml yml
	txt pdf zip gz tgz lock mod service socket timer target patch go`)

// FindEmail reads outwards from an @.
func FindEmail(text []byte, at int) (start, end int, ok bool) {
	if end = readDomain(text, at+1); end == 0 {
		return 0, 0, false
	}
	start = at
	for start > 0 && at-start < MaxLocalPart {
		if b := text[start-1]; ascii.Is(b, ascii.Base64URL|ascii.Dot) || b == '+' ||
			b == '\'' && isApostrophe(text, start-1, end) {
			start--
		} else if r, size := utf8.DecodeLastRune(text[:start]); size == 2 && unicode.IsLetter(r) {
			start -= size // Latin, Greek or Cyrillic; Hangul and Han touch an address without being part of it
		} else {
			break
		}
	}
	if ascii.ByteAt(text, start-1) == '\\' && ascii.IsEscapeLetter(text[start]) && at-start > 1 {
		start++
	}
	start = ascii.Skip(text[:at], start, ascii.Dot|ascii.Dash|ascii.PlusSlash)
	_, inURL := UserinfoStart(text, at)
	isRemote := string(text[start:at]) == "git" || ascii.ByteAt(text, end) == ':' && isRemotePath(text, end+1)
	return start, end, start < at && !inURL && !isRemote && !isID(text[start:at], text[at:end])
}

// stringPrefixes may touch an opening quote, in Python and SQL.
var stringPrefixes = ascii.NewWordSet(`b u r f rb br n e`)

// isApostrophe tells o'neil@ from a quote around the address that ends at text[end].
func isApostrophe(text []byte, at, end int) bool {
	word := ascii.SkipBack(text, at, ascii.Letter, len("rb")+1)
	return word < at && (ascii.ByteAt(text, end) != '\'' || !stringPrefixes.Has(text[word:at]))
}

// isRemotePath recognises what follows the colon for scp and git.
func isRemotePath(text []byte, at int) bool {
	return ascii.OneOf(ascii.ByteAt(text, at), "/~") ||
		ascii.HasAt(text, ascii.SkipUpTo(text, at, ascii.AnyBase64|ascii.Dot, MaxDomain)-len(".git"), ".git")
}

// readDomain returns the end of the last label that could be a top-level domain.
func readDomain(text []byte, at int) int {
	text = text[:min(len(text), at+MaxDomain)]
	end := 0
	for i, labels := at, 1; ascii.IsAt(text, i, ascii.Alnum); labels++ {
		next := ascii.Skip(text, i, ascii.Alnum|ascii.Dash)
		if top := ascii.Skip(text, i, ascii.Letter); labels > 1 && top-i >= 2 && !ascii.IsAt(text, top, ascii.Digit) {
			if end = top; fileEndings.Has(text[i:top]) {
				end = 0
			}
		}
		if !ascii.IsAt(text, next, ascii.Dot) || labels == 1 && isVersion(text, i) {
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
	end := ascii.Skip(text, at, ascii.Digit)
	return end > at && ascii.IsAt(text, end, ascii.Dot) && ascii.IsAt(text, end+1, ascii.Digit)
}

// UserinfoStart returns where the user name starts, if the @ belongs to scheme://user:password@host.
func UserinfoStart(text []byte, at int) (start int, ok bool) {
	const maxUserinfo, oracle = 256, ":thin:" // jdbc:oracle:thin:user/password@host
	if !FollowsSlash(text, at, maxUserinfo) {
		return 0, false
	}
	ats, slashed := 0, false
	for start = at; start > max(0, at-maxUserinfo); start-- {
		switch b := text[start-1]; {
		case b == '/' && ascii.HasAt(text, start-len("://"), "://"):
			return start, !slashed || opensWithLogin(text[start:at])
		case b == '/' && ascii.HasAt(text, ascii.SkipBack(text, start-1, ascii.Identifier, MaxLocalPart)-len(oracle),
			oracle):
			return start, true
		case b == '/':
			slashed = true
		case b == '@':
			if ats++; ats > 2 {
				return 0, false
			}
		case !ascii.Is(b, ascii.Visible|ascii.Wide) || ascii.Is(b, ascii.Quote):
			return 0, false
		}
	}
	return 0, false
}

// FollowsSlash is a quick test for a login before an @, which most mail addresses fail.
func FollowsSlash(text []byte, at, within int) bool {
	return bytes.IndexByte(text[max(0, at-within):at], '/') >= 0
}

// opensWithLogin tells user:pass/word from host/path and host:port/path.
func opensWithLogin(authority []byte) bool {
	colon := ascii.Skip(authority, 0, ascii.Base64URL|ascii.Dot)
	port := ascii.Skip(authority, colon+1, ascii.Digit)
	isPort := ascii.ByteAt(authority, port) == '/' && port-colon >= len(":80")
	isBlank := ascii.HasAt(authority, colon, ":${") || ascii.HasAt(authority, colon, ":{") ||
		ascii.HasAt(authority, colon, ":port/") || ascii.HasAt(authority, colon, ":$port/")
	return ascii.ByteAt(authority, colon) == ':' && !isPort && !isBlank
}
