package store

import (
	"encoding/binary"
	"iter"
)

// A Source tells apart those who put entries under the same ids.
type Source [4]byte

// An entry from several sources is a row of parts, the latest first. Each is
// its source, its length in four big-endian bytes, and a sealed value.
const (
	partHeader = len(Source{}) + 4
	maxParts   = 16
)

// joinParts is [joinedParts] for Redis.
const joinParts = `
local function combine(part, earlier)
  if #earlier == #part and string.sub(earlier, 1, 8) == string.sub(part, 1, 8) then return part end
  local parts, source, at = {part}, string.sub(part, 1, 4), 1
  while at + 7 <= #earlier and #parts < 16 do
    local a, b, c, d = string.byte(earlier, at + 4, at + 7)
    local last = at + 7 + ((a * 256 + b) * 256 + c) * 256 + d
    if string.sub(earlier, at, at + 3) ~= source then parts[#parts + 1] = string.sub(earlier, at, last) end
    at = last + 1
  end
  return table.concat(parts)
end
`

func (s Source) appendHeader(dst, sealed []byte) []byte {
	return binary.BigEndian.AppendUint32(append(dst, s[:]...), uint32(len(sealed)))
}

// frame makes a part of each entry, and adds their fillers.
func (s Source) frame(entries []Entry) []Entry {
	framed := make([]Entry, len(entries))
	for i, entry := range entries {
		framed[i] = Entry{ID: entry.ID, Sealed: append(s.appendHeader(nil, entry.Sealed), entry.Sealed...)}
		framed = appendFillers(framed, entry.ID, s, entry.Sealed)
	}
	return framed
}

// joinedParts puts a part before the earlier ones of other sources.
func joinedParts(part, earlier []byte) []byte {
	joined, count := part, 1
	for other := range framedParts(earlier) {
		if count < maxParts && Source(other) != Source(part) {
			joined, count = append(joined, other...), count+1
		}
	}
	return joined
}

func framedParts(entry []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for rest := entry; len(rest) >= partHeader; {
			end := partHeader + int(binary.BigEndian.Uint32(rest[len(Source{}):]))
			if end > len(rest) || !yield(rest[:end]) {
				return
			}
			rest = rest[end:]
		}
	}
}

// Parts yields the sealed values of an entry that [Collections.PutFrom] wrote, the latest first.
func Parts(entry []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for part := range framedParts(entry) {
			if !yield(part[partHeader:]) {
				return
			}
		}
	}
}
