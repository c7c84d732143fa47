package vault

import (
	"encoding/binary"

	"github.com/go-json-experiment/json"

	"github.com/hushproc/hushproc/detectors"
)

// plainRecord opens the record of an item that has no spelling, as nearly all have. It is half the size of JSON.
const plainRecord = 1

// appendRecord appends what is sealed of an item.
func appendRecord(dst []byte, item *Item) ([]byte, error) {
	if !item.isPlain() {
		record, err := json.Marshal(item)
		return append(dst, record...), err
	}
	dst = append(dst, plainRecord)
	for _, name := range [...]string{string(item.Type), item.Server, item.Tool, string(item.Home), item.Role} {
		dst = append(binary.AppendUvarint(dst, uint64(len(name))), name...)
	}
	return append(dst, item.Value...), nil
}

// readRecord fills in an item, and reports whether the record is whole.
func readRecord(record []byte, item *Item) bool {
	if len(record) == 0 || record[0] != plainRecord {
		return json.Unmarshal(record, item) == nil
	}
	var names [5]string
	rest := record[1:]
	for i := range names {
		length, size := binary.Uvarint(rest)
		if size <= 0 || length > uint64(len(rest[size:])) {
			return false
		}
		names[i], rest = string(rest[size:][:length]), rest[size:][length:]
	}
	item.Type, item.Server, item.Tool = detectors.Type(names[0]), names[1], names[2]
	item.Home, item.Role, item.Value = Home(names[3]), names[4], rest
	return true
}
