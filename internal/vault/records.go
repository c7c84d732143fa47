package vault

import (
	"encoding/base64"

	"github.com/go-json-experiment/json"

	"github.com/hushproc/hushproc/detectors"
)

// A recordWriter encodes the items of one message. Most differ only in their value, so it encodes the rest once.
type recordWriter struct {
	rests map[rest][]byte
	// last and members are those of the latest item.
	last    rest
	members []byte
	record  []byte
}

// A rest is all of an item but its value.
type rest struct {
	typ                detectors.Type
	server, tool, role string
	home               Home
}

// write returns an item's record, which is valid until the next call.
func (w *recordWriter) write(item *Item) (_ []byte, err error) {
	if !item.isPlain() {
		return json.Marshal(item)
	}
	key := rest{item.Type, item.Server, item.Tool, item.Role, item.Home}
	if key != w.last {
		w.last, w.members = key, w.rests[key]
	}
	if w.members == nil {
		bare := *item
		bare.Value = nil
		if w.members, err = json.Marshal(&bare); err != nil {
			return nil, err
		}
		if w.rests == nil {
			w.rests = map[rest][]byte{}
		}
		w.rests[key] = w.members
	}
	w.record = base64.StdEncoding.AppendEncode(append(w.record[:0], `{"value":"`...), item.Value)
	w.record = append(append(w.record, `",`...), w.members[len("{"):]...)
	return w.record, nil
}
