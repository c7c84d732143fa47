package credential

import (
	"bytes"

	"github.com/hushproc/hushproc/detectors/internal/ascii"
	"github.com/hushproc/hushproc/detectors/internal/language"
	"github.com/hushproc/hushproc/detectors/internal/rule"
)

// IsSampleToken recognises the documentation's stand-in for a vendor's token.
// One that only fails its checksum is no sample: a typo away from a real
// token, it still gives that token away.
func IsSampleToken(token []byte, genuine rule.Check) bool {
	head := token[:min(len(token), sampleWindow)]
	saysSo := samples.Within(head) && (IsWordy(head) || saysExample(head) || longestRepeat(head) >= 8)
	endsInZeros := bytes.HasSuffix(token, []byte("000000000000"))
	return (saysSo || endsInZeros) && (genuine == nil || !genuine(token))
}

func saysExample(value []byte) bool {
	return bytes.Contains(value, []byte("EXAMPLE")) || bytes.Contains(value, []byte("example"))
}

// isStandIn recognises what stands where a credential would. The value has at least two bytes.
func isStandIn(value []byte) bool {
	if ascii.Only(value, ascii.Alnum) {
		return isSyntax(value) || isStockValue(value)
	}
	// What stands before a bracket that it did not open is judged alone: (str,str) and [:<password>].
	if bare := bytes.TrimRight(value, ")]"); len(bare) >= 2 && !bytes.ContainsAny(bare, "([") {
		value = bare
	}
	return isPattern(value) || isBlankToFill(value) || isShellVariable(value) || isSyntax(value) ||
		isReference(value) || isStockValue(value)
}

func isStockValue(value []byte) bool {
	return isSample(value) || isMask(value) || language.IsAbsent(value) || StockWords.Has(value)
}

var patternParts = ascii.NewPartSet([]string{"[a-z", "[a-f", "[0-9", `\d{`, `\d+`, `\w+`, `\s*`, `\s+`, "(?i)", "(?:"})

// isPattern recognises a regular expression, and bytes that a program has written out.
func isPattern(value []byte) bool {
	head := value[:min(len(value), sampleWindow)]
	return ascii.ClassesIn(head)&ascii.Symbol != 0 && (patternParts.Within(head) || bytes.Count(head, []byte(`\x`)) > 1)
}

// isBlankToFill recognises <key>, [key], {key}, (key), %KEY% and %s, some also when they are cut short.
func isBlankToFill(value []byte) bool {
	switch rest, last := value[1:], value[len(value)-1]; value[0] {
	case '<':
		return last == '>' || ascii.Only(rest, ascii.Letter|ascii.Dash|ascii.Underscore)
	case '[':
		return last == ']' || ascii.Only(rest, ascii.Letter)
	case '{':
		return last == '}' || rest[0] == '{'
	case '(':
		return last == ')'
	case '%':
		return last == '%' || len(value) <= len("%10s") || rest[0] == '('
	}
	return false
}

func isShellVariable(value []byte) bool {
	if value[0] != '$' {
		return false
	}
	name := value[1:]
	readsAsName := IsWordy(name) || ascii.ClassesIn(name)&ascii.Lower == 0 || len(name) < 5
	return ascii.OneOf(name[0], "{(") || ascii.Only(name, ascii.Identifier|ascii.Dot) && readsAsName
}

// isSyntax recognises a piece of a program or a page: a list or a type that opens, an entity, a flag's bits, a symbol.
func isSyntax(value []byte) bool {
	first, rest := value[0], value[1:]
	if ascii.OneOf(first, "[{(") {
		return ascii.OneOf(rest[0], "]?") || ascii.Only(rest, ascii.Identifier) && IsWordy(rest)
	}
	isPointer := first == '*' && isTechnicalTerm(rest)
	isEntity := ascii.HasAt(value, 0, "&#") || ascii.HasAt(value, 0, "&lt;")
	isBits := len(value) <= len("0xffffffff") && ascii.HasAt(value, 0, "0x") && ascii.Only(value[2:], ascii.Hex)
	isSymbol := ascii.OneOf(first, "@:!#&*") && ascii.Only(rest, ascii.Letter|ascii.Underscore|ascii.Dot) &&
		IsWordy(rest)
	return isPointer || isEntity || isBits || isSymbol
}

// isReference recognises what tells where the credential is: a template, a URL, an ARN, ciphertext or a path.
func isReference(value []byte) bool {
	head := value[:min(len(value), sampleWindow)]
	for _, mark := range [...]string{"${", "{{", "#{", "://"} {
		if bytes.Contains(head, []byte(mark)) {
			return true
		}
	}
	return ascii.HasAt(value, 0, "arn:") || ascii.HasAt(value, 0, "enc[") || isPath(value)
}

func isPath(value []byte) bool {
	isRooted := ascii.OneOf(value[0], "/~") || ascii.HasAt(value, 1, `:\`)
	isRelative := ascii.HasAt(value, 0, "./") || ascii.HasAt(value, 0, "../") || bytes.Count(value, []byte("/")) > 1
	return (isRooted || isRelative) && IsWordy(value)
}

// isSample recognises "your-key-here". A long random value can spell such a word by chance.
func isSample(value []byte) bool {
	head := value[:min(len(value), sampleWindow)]
	if !samples.Within(head) {
		return bytes.Contains(value, []byte("EXAMPLE"))
	}
	hasPunctuation := ascii.ClassesIn(head)&(ascii.Dot|ascii.Symbol|ascii.Wide) != 0
	return len(value) < 24 || hasPunctuation || IsWordy(head) || longestRepeat(head) >= 6 || saysExample(head)
}

func isMask(value []byte) bool {
	head := value[:min(len(value), sampleWindow)]
	return ascii.ClassesIn(value)&ascii.Alnum == 0 || bytes.Count(head, head[:1]) == len(head)
}
