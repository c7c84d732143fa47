package draft

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hushproc/hushproc/detectors"
	"github.com/hushproc/hushproc/internal/jsonedit"
	"github.com/hushproc/hushproc/internal/mcp"
)

// An effect is what a tool seems to do.
type effect uint8

const (
	unknownEffect effect = iota
	reads
	writes
	destroys
)

var (
	readingVerbs = strings.Fields("get list read search find fetch query lookup describe show view count check download")
	writingVerbs = strings.Fields("create add insert write update edit set put patch post send upload save append move rename " +
		"merge push publish submit book reserve modify replace assign complete")
	destroyingVerbs = strings.Fields("delete remove drop destroy purge erase wipe truncate reset revoke terminate kill cancel " +
		"transfer pay refund withdraw charge execute exec run deploy")

	wordBoundary = regexp.MustCompile(`([a-z0-9])([A-Z])`)
	customerID   = regexp.MustCompile(`(^|_)(customer|user|member|patient|owner|subscriber)_?(id|no|number)$`)
	// nameFiller may follow the name of a type in the name of an argument.
	nameFiller = regexp.MustCompile(`(_(address|number|no))?(e?s)?$`)
)

// snakeCase turns sendMail, Send-Mail and send.mail into send_mail.
func snakeCase(name []byte) string {
	spaced := strings.ToLower(string(wordBoundary.ReplaceAll(name, []byte("${1}_$2"))))
	return strings.Join(strings.FieldsFunc(spaced, func(r rune) bool { return strings.ContainsRune("_-./ ", r) }), "_")
}

// effectOf takes the worse of what a tool's name and its annotations say, since
// a server may claim anything.
func effectOf(definition jsonedit.Value) effect {
	claimed, annotations := unknownEffect, definition.Get("annotations")
	switch {
	case string(annotations.Get("readOnlyHint").Raw()) == "true":
		claimed = reads
	case string(annotations.Get("destructiveHint").Raw()) == "true":
		claimed = destroys
	case annotations.Get("destructiveHint").Exists():
		claimed = writes
	}
	// The first verb counts: get_transfer only reads.
	for word := range strings.SplitSeq(snakeCase(definition.Get("name").Text()), "_") {
		for named, verbs := range [][]string{reads: readingVerbs, writes: writingVerbs, destroys: destroyingVerbs} {
			if slices.Contains(verbs, word) {
				return max(claimed, effect(named))
			}
		}
	}
	return claimed
}

// samples look like nothing by themselves, so a detector that reports one does
// so for the name of its field.
var samples = []string{"Maria Lopez", "1990-04-12", "4155550132", "M48215937", "12 Harbour Street", "x7Kq92mZ4tB1", "737"}

// typeOf returns the type of protected data that an argument seems to take, or nil.
func typeOf(argument mcp.Argument, detector *detectors.Detector, scanner *detectors.Scanner) *detectors.TypeInfo {
	name := snakeCase(argument.Name(0))
	if strings.HasSuffix(argument.Format, "email") {
		name = "email"
	}
	for _, words := range []string{name, nameFiller.ReplaceAllString(name, "")} {
		for more := true; more; _, words, more = strings.Cut(words, "_") {
			if info, known := detector.Info(detectors.Type(words)); known {
				return info
			}
		}
	}
	for _, sample := range samples {
		if spans := scanner.Scan([]byte(sample), lonelyField{argument.SchemaPlace}); len(spans) > 0 && spans[0].Labelled {
			return spans[0].Info
		}
	}
	return nil
}

// A lonelyField is a [detectors.Place] that has names and no neighbours.
type lonelyField struct{ mcp.SchemaPlace }

func (lonelyField) Member(int, int) (name, text []byte, ok bool) { return nil, nil, false }
