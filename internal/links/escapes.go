package links

import (
	"bytes"
	"encoding/hex"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

const (
	mostBackslashes = 8 // JSON within JSON, four deep
	longestEntity   = len("#x10ffff;")
)

// decode reads one character, which JSON, Markdown or HTML may have escaped, even one over the other.
func decode(text []byte) (char rune, width int) {
	char, width = utf8.DecodeRune(text)
	if char == '\\' {
		char, width = decodeBackslash(text)
	}
	for char == '&' {
		named, size := decodeEntity(text[width:])
		if size == 0 {
			break
		}
		char, width = named, width+size
	}
	return char, width
}

func decodeBackslash(text []byte) (char rune, width int) {
	for width < min(len(text), mostBackslashes) && text[width] == '\\' {
		width++
	}
	rest := text[width:]
	if len(rest) > 0 && strings.IndexByte("/&_~*=#", rest[0]) >= 0 {
		return rune(rest[0]), width + 1
	}
	var code [2]byte
	if len(rest) >= len("u0026") && rest[0] == 'u' {
		if _, err := hex.Decode(code[:], rest[1:len("u0026")]); err == nil {
			if char = rune(code[0])<<8 | rune(code[1]); !utf16.IsSurrogate(char) {
				return char, width + len("u0026")
			}
		}
	}
	return '\\', 1
}

// decodeEntity reads what follows an ampersand. Unlike html.UnescapeString it insists on the
// semicolon, so that a parameter such as "&copy=1" survives.
func decodeEntity(text []byte) (char rune, width int) {
	name, _, closed := bytes.Cut(text[:min(len(text), longestEntity)], []byte(";"))
	if !closed {
		return 0, 0
	}
	width = len(name) + 1
	if char, named := entities[string(name)]; named {
		return char, width
	}
	digits, numeric := bytes.CutPrefix(name, []byte("#"))
	if !numeric {
		return 0, 0
	}
	base := 10
	if hasPrefixFold(digits, "x") {
		digits, base = digits[1:], 16
	}
	code, err := strconv.ParseInt(string(digits), base, 32)
	if err != nil || !utf8.ValidRune(rune(code)) {
		return 0, 0
	}
	return rune(code), width
}

var entities = map[string]rune{"amp": '&', "quot": '"', "apos": '\'', "lt": '<', "gt": '>', "nbsp": ' '}

func appendUnescaped(dst, written []byte) []byte {
	for len(written) > 0 {
		if char := written[0]; char != '\\' && char != '&' {
			dst, written = append(dst, char), written[1:]
			continue
		}
		char, width := decode(written)
		dst, written = utf8.AppendRune(dst, char), written[width:]
	}
	return dst
}

// writtenLength returns how many bytes of written stand for its first n unescaped bytes.
func writtenLength(written []byte, n int) (length int) {
	for n > 0 {
		char, width := decode(written[length:])
		n, length = n-utf8.RuneLen(char), length+width
	}
	return length
}

// appendPercentDecoded leaves a malformed escape as it is. dst may be text[:0].
func appendPercentDecoded(dst, text []byte) []byte {
	for i := 0; i < len(text); i++ {
		char := [1]byte{text[i]}
		if char[0] == '%' && i+2 < len(text) {
			if _, err := hex.Decode(char[:], text[i+1:i+3]); err == nil {
				i += 2
			}
		}
		dst = append(dst, char[0])
	}
	return dst
}
