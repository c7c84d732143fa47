package jsonedit

import (
	"bytes"
	"slices"
)

// AppendCanonical appends v with its members sorted, no spaces, and one
// spelling for each string. Unlike RFC 8785 it rounds no number, so different
// values never come out alike.
func (v Value) AppendCanonical(dst []byte) []byte {
	switch v.Kind() {
	case Object:
		type member struct {
			name  []byte
			value Value
		}
		var members []member
		for name, value := range v.Members() {
			members = append(members, member{name.Text(), value})
		}
		slices.SortFunc(members, func(a, b member) int { return bytes.Compare(a.name, b.name) })
		dst = append(dst, '{')
		for i, m := range members {
			if i > 0 {
				dst = append(dst, ',')
			}
			dst = m.value.AppendCanonical(append(AppendString(dst, m.name), ':'))
		}
		return append(dst, '}')
	case Array:
		dst = append(dst, '[')
		for i, element := range v.Elements() {
			if i > 0 {
				dst = append(dst, ',')
			}
			dst = element.AppendCanonical(dst)
		}
		return append(dst, ']')
	case String:
		return AppendString(dst, v.Text())
	case Number:
		if raw := v.Raw(); bytes.Contains(raw, []byte(".")) && !bytes.ContainsAny(raw, "eE") {
			return append(dst, bytes.TrimSuffix(bytes.TrimRight(raw, "0"), []byte("."))...)
		}
	case Missing, Null, Bool:
	}
	return append(dst, v.Raw()...)
}
