package layout

import (
	"bytes"

	"github.com/hushproc/hushproc/detectors/internal/ascii"
	"github.com/hushproc/hushproc/detectors/internal/match"
)

// Some stores wrap each value in fields that only tell its type: {"dob": {"S": …}}.

// wrapping counts such fields around a place.
func wrapping(place Place, name []byte) (levels int) {
	switch string(name) {
	case "S", "N", "SS", "NS", // DynamoDB
		"stringValue", "integerValue", "timestampValue", "string_value", // Firestore
		"VarCharValue", "longValue", // Athena, and the data APIs of Redshift and RDS
		"$date", "$numberLong", // MongoDB
		"#text", "_text": // XML as JSON
		return 1
	case "plain_text": // Notion, and so are the next two
		return 2
	case "content":
		if string(place.Name(1)) == "text" {
			return 3
		}
	case "v": // BigQuery
		if string(place.Name(2)) == "f" {
			return 1
		}
	case "start":
		if string(place.Name(1)) == "date" {
			return 2
		}
	}
	return 0
}

// An unwrappedPlace is that of a value, with its wrapping left out.
type unwrappedPlace struct {
	place  Place
	levels int
}

func (p *unwrappedPlace) Name(up int) []byte { return p.place.Name(up + p.levels) }

func (p *unwrappedPlace) Member(up, i int) (name, text []byte, ok bool) {
	return p.place.Member(up+p.levels, i)
}

// In text, these may stand between a label and its value: a type, a tag or an anchor of YAML's, a constructor.
var valueOpener = match.MustShape(`(&?str|[sS]tring|SecretStr) = |(!!str|&\w{1,32}) |` +
	`(SecretStr|Secret|Some|ISODate|new Date|Timestamp)\(`)

// tripleQuoted returns what stands between three quotes at text[at] and three more, if it has a word on each line.
func tripleQuoted(text []byte, at int) (value extent, ok bool) {
	for _, quotes := range []string{`"""`, "'''"} {
		if ascii.HasAt(text, at, quotes) {
			return wordsUpTo(text, ascii.SkipUpTo(text, at+len(quotes), ascii.Space, ascii.MaxPadding), quotes)
		}
	}
	return extent{}, false
}

// wordsUpTo returns the lines from text[start] to some closing quotes nearby, if none of them has two words.
func wordsUpTo(text []byte, start int, quotes string) (value extent, ok bool) {
	length := bytes.Index(text[start:min(len(text), start+maxHeading)], []byte(quotes))
	value = extent{start, start + max(0, length)}.trimmed(text)
	for line := range bytes.Lines(value.of(text)) {
		if bytes.IndexByte(bytes.TrimSpace(line), ' ') >= 0 {
			return extent{}, false
		}
	}
	return value, !value.isEmpty()
}
