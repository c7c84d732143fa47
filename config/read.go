package config

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/hushproc/hushproc/internal/spelling"
	"github.com/hushproc/hushproc/internal/yamlfile"
)

// Aliases can make a small file stand for a huge or endless one.
const (
	maxNodes      = 1_000_000
	maxMergeDepth = 16
)

// A reader fills the types of file.go from YAML nodes, and gathers problems.
type reader struct {
	problems []Problem
	nodes    int
}

// A field is one key of a struct.
type field struct {
	key   string
	tag   reflect.StructTag
	typ   reflect.Type
	index []int
}

// A wrapper is a generic type that adds lines to what it holds.
type wrapper interface {
	read(r *reader, node *yaml.Node, f field)
	describe(f field) *schema
}

func fieldsOf(structType reflect.Type) []field {
	var fields []field
	for _, f := range reflect.VisibleFields(structType) {
		if key := f.Tag.Get("key"); key != "" {
			fields = append(fields, field{key, f.Tag, f.Type, f.Index})
		}
	}
	return fields
}

// shortField returns the field that a bare list stands for.
func shortField(fields []field) (field, bool) {
	_, short := fields[0].tag.Lookup("short")
	return fields[0], short
}

func (r *reader) fail(line int, format string, args ...any) {
	r.problems = append(r.problems, Problem{line, fmt.Sprintf(format, args...)})
}

// visit follows an alias, and returns nil once the file has proved too large.
func (r *reader) visit(node *yaml.Node) *yaml.Node {
	if r.nodes++; r.nodes > maxNodes {
		if r.nodes == maxNodes+1 {
			r.fail(node.Line, "with its aliases written out, the file holds more than %d values; use globs instead", maxNodes)
		}
		return nil
	}
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func (r *reader) read(node *yaml.Node, target reflect.Value, f field) {
	if node = r.visit(node); node == nil {
		return
	}
	if generic, ok := target.Addr().Interface().(wrapper); ok {
		generic.read(r, node, f)
	} else if form, ok := scalarForms[target.Type()]; ok {
		r.readScalar(node, target, f, form)
	} else if target.Kind() == reflect.Slice {
		r.readList(node, target, f)
	} else if target.Kind() == reflect.Pointer {
		target.Set(reflect.New(target.Type().Elem()))
		r.readStruct(node, target.Elem(), f)
	} else {
		r.readStruct(node, target, f)
	}
}

func (s *Setting[T]) read(r *reader, node *yaml.Node, f field) {
	s.Line = node.Line
	r.read(node, reflect.ValueOf(&s.Value).Elem(), f)
}

func (m *Map[T]) read(r *reader, node *yaml.Node, f field) {
	for _, pair := range r.pairs(node, f.key, func(name string) string { return name }, 0) {
		entry := Entry[T]{Name: pair.key.Value, Line: pair.key.Line}
		r.read(pair.value, reflect.ValueOf(&entry.Value).Elem(), field{key: entry.Name})
		*m = append(*m, entry)
	}
}

func (r *reader) readList(node *yaml.Node, target reflect.Value, f field) {
	switch {
	case yamlfile.IsNull(node) && (f.key == "only" || f.key == "packs"):
		// For these two an empty list is the opposite of an absent one.
		r.fail(node.Line, "%s has no value; write [] for none, or remove the key", f.key)
	case yamlfile.IsNull(node):
	case node.Kind == yaml.ScalarNode:
		r.fail(node.Line, "%s takes a list: write [%s]", f.key, node.Value)
	case node.Kind != yaml.SequenceNode:
		r.fail(node.Line, "%s takes a list: start each item with \"- \", or put the items between [ and ]", f.key)
	default:
		target.Set(reflect.MakeSlice(target.Type(), len(node.Content), len(node.Content)))
		for i, item := range node.Content {
			r.read(item, target.Index(i), f)
			if target.Index(i).IsZero() && (yamlfile.IsNull(item) || item.Kind == yaml.MappingNode && len(item.Content) == 0) {
				r.fail(item.Line, "%s has an empty item; remove it", f.key)
			}
		}
	}
}

func (r *reader) readStruct(node *yaml.Node, target reflect.Value, f field) {
	fields := fieldsOf(target.Type())
	if short, ok := shortField(fields); ok && node.Kind != yaml.MappingNode {
		short.key = f.key
		r.read(node, target.FieldByIndex(short.index), short)
		return
	}
	for _, pair := range r.pairs(node, f.key, strings.ToLower, 0) {
		key := strings.ToLower(pair.key.Value)
		if i := slices.IndexFunc(fields, func(f field) bool { return f.key == key }); i >= 0 {
			r.read(pair.value, target.FieldByIndex(fields[i].index), fields[i])
		} else if target.Type() != reflect.TypeFor[File]() || !isExtension(key) {
			r.fail(pair.key.Line, "unknown key %q in %s; %s", pair.key.Value, f.key, mendKey(key, fields))
		}
	}
}

// isExtension reports whether a top-level key is there for editors or to hold anchors.
func isExtension(key string) bool { return key == "$schema" || strings.HasPrefix(key, "x-") }

func mendKey(key string, fields []field) string {
	var keys, parents []string
	for _, f := range fields {
		keys = append(keys, f.key)
		if f.typ.Kind() == reflect.Struct && slices.ContainsFunc(fieldsOf(f.typ), func(child field) bool { return child.key == key }) {
			parents = append(parents, f.key)
		}
	}
	switch {
	case len(parents) > 0:
		return "it belongs under " + strings.Join(parents, " or ")
	case strings.Trim(key, "0123456789.") == "":
		return "write numbers without commas, and with a point before decimals"
	case strings.Contains(key, ":"):
		return "put a space after the colon"
	case key == "cases" || key == "policy":
		return "this looks like a file of cases; run it with hushproc test"
	case key == "apiversion":
		return "this looks like a Kubernetes manifest; give the policy that it holds"
	}
	return spelling.Mend(key, keys, "check its indentation; the keys here are "+strings.Join(keys, ", "))
}

type pair struct{ key, value *yaml.Node }

// pairs lists a mapping's entries in order, with those that << merges in.
// Two keys are the same when fold makes them so.
func (r *reader) pairs(node *yaml.Node, name string, fold func(string) string, depth int) []pair {
	if node = r.visit(node); node == nil || yamlfile.IsNull(node) {
		return nil
	}
	if node.Kind != yaml.MappingNode {
		r.fail(node.Line, "%s takes keys and values, as in {key: value}, not %s", name, noun(node))
		return nil
	}
	if depth > maxMergeDepth {
		r.fail(node.Line, "this mapping merges itself, or nests << more than %d deep", maxMergeDepth)
		return nil
	}
	var own, merged []pair
	seen := map[string]int{}
	for entry := range slices.Chunk(node.Content, 2) {
		key, value := r.visit(entry[0]), entry[1]
		switch {
		case key == nil:
			return nil
		case key.ShortTag() == "!!merge":
			sources := []*yaml.Node{value}
			if value.Kind == yaml.SequenceNode {
				sources = value.Content
			}
			for _, source := range sources {
				merged = append(merged, r.pairs(source, "<<", fold, depth+1)...)
			}
		case !r.isText(key, "a key in "+name):
		case seen[fold(key.Value)] > 0:
			r.fail(key.Line, "%q is already given on line %d; merge the two", key.Value, seen[fold(key.Value)])
		default:
			seen[fold(key.Value)] = key.Line
			own = append(own, pair{key, value})
		}
	}
	merged = slices.DeleteFunc(merged, func(p pair) bool {
		overridden := seen[fold(p.key.Value)] > 0
		seen[fold(p.key.Value)] = p.key.Line
		return overridden
	})
	return append(merged, own...)
}

func noun(node *yaml.Node) string {
	switch node.Kind {
	case yaml.SequenceNode:
		return "a list"
	case yaml.MappingNode:
		return "keys and values"
	default:
		return "a single value"
	}
}
