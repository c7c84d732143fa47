package guard

import (
	"slices"

	"github.com/hushproc/hushproc/detectors"
	"github.com/hushproc/hushproc/internal/inspect"
	"github.com/hushproc/hushproc/internal/jsonedit"
	"github.com/hushproc/hushproc/internal/sheet"
)

// landedSheets reads the sheets of a call as the tool would get them, since a heading there labels its column.
type landedSheets struct {
	uses    []use
	scanner *detectors.Scanner
	// Both are filled in when they are first needed.
	texts map[jsonedit.Value][]byte
	read  map[jsonedit.Value]*sheet.Sheet
}

// join adds to the findings in a restored string those of the sheet that it is a piece of, if there is one.
func (l *landedSheets) join(v *inspect.Value, own []detectors.Span) []detectors.Span {
	for _, container := range slices.Backward(v.Place.Containers(sheet.MaxDepth)) {
		if !container.Value().InSameDoc(v.JSON) {
			continue
		}
		if found := l.sheetOf(container); found != nil {
			return found.Join(v.JSON, own)
		}
	}
	return own
}

func (l *landedSheets) sheetOf(container *jsonedit.Container) *sheet.Sheet {
	found, isRead := l.read[container.Value()]
	if !isRead {
		if found = sheet.Read(container, l.textOf, l.scanner.ScanLayout); l.read == nil {
			l.read = map[jsonedit.Value]*sheet.Sheet{}
		}
		l.read[container.Value()] = found
	}
	return found
}

func (l *landedSheets) textOf(v jsonedit.Value) []byte {
	if l.texts == nil {
		l.texts = map[jsonedit.Value][]byte{}
		for own := range byValue(l.uses) {
			l.texts[own[0].Value.JSON] = land(own)[0].text
		}
	}
	if text, isRestored := l.texts[v]; isRestored {
		return text
	}
	return v.Text()
}
