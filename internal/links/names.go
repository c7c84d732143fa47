package links

import (
	"bytes"
	"regexp"
	"slices"
)

var (
	urlWords = []string{"url", "uri", "link", "href", "src"}
	// Only these end a name that runs its words together: "blink" and "missouri" are not links.
	urlEndings = []string{"url", "permalink", "hyperlink", "weblink", "downloadlink"}
	// These may follow the word that names a URL: "url_list", but not "url_title".
	neutralWords = []string{"list", "array", "string", "str", "value"}
)

// IsURLName reports whether an argument is named like a URL or a list of them, in any letter case
// and with any separator: url, fileURL, image_urls, Download-Link, url2, url_to_fetch.
func IsURLName(argument []byte) bool {
	named := false
	for word, rest := nextWord(argument); len(word) > 0; word, rest = nextWord(rest) {
		if hasSuffixFold(word, "s") {
			word = word[:len(word)-1]
		}
		is := func(candidate string) bool { return equalFold(word, candidate) }
		endsIn := func(ending string) bool { return hasSuffixFold(word, ending) }
		switch {
		case named && (is("to") || is("or") || is("of") || is("for")):
			return true
		case !slices.ContainsFunc(neutralWords, is):
			named = slices.ContainsFunc(urlWords, is) || slices.ContainsFunc(urlEndings, endsIn) && !is("curl")
		}
	}
	return named
}

// nextWord splits at anything but a letter, and where camelCase starts a word.
func nextWord(name []byte) (word, rest []byte) {
	for len(name) > 0 && !isLetter(name[0]) {
		name = name[1:]
	}
	end := min(1, len(name))
	for ; end < len(name) && isLetter(name[end]); end++ {
		startsWord := end+2 < len(name) && isLetter(name[end+1]) && !isUpper(name[end+1]) && isLetter(name[end+2])
		if isUpper(name[end]) && (!isUpper(name[end-1]) || startsWord) {
			break
		}
	}
	return name[:end], name[end:]
}

// An error states its cause early, and a server may attach a whole page to it.
const errorHead = 4096

var credentialError = regexp.MustCompile(`\b(40[13]|410)\b|expired|unauthori[sz]ed|unauthenticated|forbidden|` +
	`(access|permission) ?(is )?denied|authentication ?(failed|required)|signature ?(does ?not|did not|mis) ?match|` +
	`(invalid|bad|missing)[ _]?(access ?)?(signature|token|credential|key)|만료|권한이 없|인증.{0,4}실패|접근.{0,4}거부`)

// LooksLikeCredentialError reports whether a tool's error reads as if a link had expired or been
// turned down, so that a fresh one might help.
func LooksLikeCredentialError(text []byte) bool {
	return credentialError.Match(bytes.ToLower(text[:min(len(text), errorHead)]))
}
