package mcp

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/hushproc/hushproc/internal/jsonedit"
)

const (
	// schemaBudget is the work allowed for one list of tools, in keywords read
	// and values tried. Through $ref a short schema can describe any number of
	// places, so its size alone bounds nothing.
	schemaBudget = 500_000
	// A definition that is reached more often than maxPlaces, or through more
	// references than maxRefDepth, is read once more for all other places.
	maxPlaces   = 64
	maxRefDepth = 16
)

// A SchemaEditor rewrites the JSON Schemas of one tools/list result by spliced
// edits. The zero value is ready.
//
// It never copies a description, an example or an enum value to a new place:
// the copy would escape the detection that runs over the original.
type SchemaEditor struct {
	spent   int
	objects map[jsonedit.Value]keywords
}

// A SchemaPlace is where in a tool's data a subschema applies.
type SchemaPlace struct {
	// Steps may hold jsonedit.AnyElement and jsonedit.AnyMember.
	Steps []jsonedit.Step
	// Floating says that Steps are only the end of the way, as in a recursive schema.
	Floating bool
}

// Name returns the name of the place's own field for 0, that of the record
// holding it for 1, and so on. An element takes its array's name. It returns nil
// for a name that the schema leaves open, and past the first step.
func (p SchemaPlace) Name(up int) []byte {
	for _, step := range slices.Backward(p.Steps) {
		if step.IsElement() {
			continue
		}
		if up--; up < 0 {
			return step.Name
		}
	}
	return nil
}

func (p SchemaPlace) then(step jsonedit.Step) SchemaPlace {
	return SchemaPlace{append(slices.Clip(p.Steps), step), p.Floating}
}

// keywords indexes an object's members.
type keywords map[string]jsonedit.Value

func (k keywords) has(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return k[name].Exists() })
}

// names reports whether the type keyword lists one of the types.
func (k keywords) names(types ...string) bool {
	for _, listed := range k["type"].Elements() {
		if slices.ContainsFunc(types, listed.Is) {
			return true
		}
	}
	return slices.ContainsFunc(types, k["type"].Is)
}

func (k keywords) admits(types ...string) bool { return !k.has("type") || k.names(types...) }

func (k keywords) integer(name string) (int, bool) {
	n, err := strconv.ParseInt(string(k[name].Raw()), 10, 32)
	return int(n), err == nil
}

func (e *SchemaEditor) index(object jsonedit.Value) keywords {
	known, ok := e.objects[object]
	if !ok {
		known = keywords{}
		for name, value := range object.Members() {
			known[string(name.Text())] = value
		}
		for i, value := range object.Elements() {
			known[strconv.Itoa(i)] = value
		}
		if e.objects == nil {
			e.objects = map[jsonedit.Value]keywords{}
		}
		e.objects[object] = known
	}
	return known
}

// spend reports whether the budget covers the work.
func (e *SchemaEditor) spend(work int) bool {
	e.spent += work
	return e.spent <= schemaBudget
}

// resolve returns the values that a local JSON Pointer passes through, from
// root to its target, or nil for any other reference.
func (e *SchemaEditor) resolve(root, ref jsonedit.Value) []jsonedit.Value {
	fragment, local := strings.CutPrefix(string(ref.Text()), "#")
	pointer, err := url.PathUnescape(fragment)
	tokens := strings.Split(pointer, "/")
	if !e.spend(1+len(pointer)/32) || !local || err != nil || tokens[0] != "" {
		return nil
	}
	way := []jsonedit.Value{root}
	for _, token := range tokens[1:] {
		next := e.index(way[len(way)-1])[pointerUnescaper.Replace(token)]
		if !next.Exists() {
			return nil
		}
		way = append(way, next)
	}
	return way
}

var (
	pointerUnescaper = strings.NewReplacer("~1", "/", "~0", "~")
	pointerEscaper   = strings.NewReplacer("/", "~1", "~", "~0")
)

// A site is one subschema at one place.
type site struct {
	schema jsonedit.Value
	keywords
	place SchemaPlace
	// parent's keyword via led here.
	parent *site
	via    string
	// refs are the definitions entered on the way.
	refs []jsonedit.Value
}

// introduces reports whether the site is the first to describe its place, and
// so the one whose description a reader finds there.
func (s *site) introduces() bool {
	return s.parent == nil || len(s.place.Steps) > len(s.parent.place.Steps)
}

// A schemaWalk visits every subschema whose success a valid value depends on.
// It leaves out "not" and "if", whose failure can matter as much.
type schemaWalk struct {
	editor  *SchemaEditor
	root    jsonedit.Value
	queue   []*site
	entries map[jsonedit.Value]int
	floated map[jsonedit.Value]bool
	// crossed holds every value that some $ref points at or through.
	crossed map[jsonedit.Value]bool
	// lost says that a part of the schema was not reached.
	lost bool
}

// walk calls visit for each site, and goes on below it when visit says so.
func (e *SchemaEditor) walk(root jsonedit.Value, visit func(*site) bool) *schemaWalk {
	w := &schemaWalk{
		editor: e, root: root, queue: []*site{{schema: root}},
		entries: map[jsonedit.Value]int{}, floated: map[jsonedit.Value]bool{}, crossed: map[jsonedit.Value]bool{},
	}
	rebased := false
	for len(w.queue) > 0 && e.spend(1) {
		s := w.queue[0]
		w.queue = w.queue[1:]
		if s.schema.Kind() != jsonedit.Object {
			continue
		}
		s.keywords = e.index(s.schema)
		rebased = rebased || s.schema != root && s.has("$id")
		if e.spend(len(s.keywords)+len(s.place.Steps)) && visit(s) {
			w.expand(s)
		}
	}
	// Under an inner $id, a pointer starts from there and not from the root.
	w.lost = w.lost || !e.spend(0) || rebased && len(w.crossed) > 0
	return w
}

func (w *schemaWalk) expand(s *site) {
	for name, value := range s.schema.Members() {
		keyword := string(name.Text())
		switch keyword {
		case "properties":
			for property, schema := range value.Members() {
				w.push(s, keyword, schema, s.place.then(jsonedit.Step{Name: property.Text()}))
			}
		case "patternProperties":
			for _, schema := range value.Members() {
				w.push(s, keyword, schema, s.place.then(jsonedit.AnyMember))
			}
		case "dependentSchemas", "dependencies":
			for _, schema := range value.Members() {
				w.push(s, keyword, schema, s.place)
			}
		case "additionalProperties", "unevaluatedProperties":
			w.push(s, keyword, value, s.place.then(jsonedit.AnyMember))
		case "items", "prefixItems", "additionalItems", "unevaluatedItems", "contains":
			w.push(s, keyword, value, s.place.then(jsonedit.AnyElement))
		case "allOf", "anyOf", "oneOf", "then", "else":
			w.push(s, keyword, value, s.place)
		case "$ref":
			w.follow(s, value)
		case "$dynamicRef", "$recursiveRef":
			w.lost = true
		}
	}
}

// push queues a schema, or each of a list of schemas.
func (w *schemaWalk) push(parent *site, via string, schemas jsonedit.Value, place SchemaPlace) {
	for _, schema := range schemas.Elements() {
		w.push(parent, via, schema, place)
	}
	if w.editor.spend(1) && schemas.Kind() == jsonedit.Object {
		w.queue = append(w.queue, &site{schema: schemas, place: place, parent: parent, via: via, refs: parent.refs})
	}
}

func (w *schemaWalk) follow(s *site, ref jsonedit.Value) {
	way := w.editor.resolve(w.root, ref)
	if way == nil {
		w.lost = true
		return
	}
	for _, value := range way {
		w.crossed[value] = true
	}
	target := way[len(way)-1]
	next := &site{schema: target, place: s.place, parent: s, via: "$ref", refs: append(slices.Clip(s.refs), target)}
	w.entries[target]++
	if slices.Contains(s.refs, target) || len(s.refs) >= maxRefDepth || w.entries[target] > maxPlaces {
		if w.floated[target] {
			return
		}
		w.floated[target] = true
		next.place, next.refs = SchemaPlace{Floating: true}, []jsonedit.Value{target}
	}
	w.queue = append(w.queue, next)
}
