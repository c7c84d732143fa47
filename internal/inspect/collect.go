package inspect

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/hushproc/hushproc/detectors"
	"github.com/hushproc/hushproc/internal/jsonedit"
	"github.com/hushproc/hushproc/internal/sheet"
)

// MaxNesting is how many strings deep JSON may lie. Each level is a copy.
const MaxNesting = 8

// A Collector walks JSON and hands its values to the finders, a batch at a time.
type Collector struct {
	options Options
	// crew is nil in the walk of a run, which stays one batch.
	crew     *crew
	harmless *harmless
	scanner  *detectors.Scanner
	err      error

	containers jsonedit.Containers
	batch      *batch
	collected  int32
	steps      []jsonedit.Step
	// places holds the current one at each depth.
	places []*jsonedit.Place
	// way stands for the names that lead from the current root to the current value.
	way digest
}

// use gives it the scanner of its goroutine.
func (c *Collector) use(scanner *detectors.Scanner) {
	c.scanner, c.containers.IsHeading = scanner, scanner.IsLabel
}

func (c *Collector) reset() {
	c.containers.Reset()
	clear(c.steps[:cap(c.steps)])
	*c = Collector{scanner: c.scanner, containers: c.containers, steps: c.steps, places: c.places}
}

// Enter returns the container that v is, or nil if that lies too deep.
func (c *Collector) Enter(v jsonedit.Value, at jsonedit.Place) *jsonedit.Container {
	if at.Depth() >= jsonedit.MaxDepth {
		c.err = jsonedit.ErrDepth
		return nil
	}
	return c.containers.Enter(v, at)
}

// Data collects a value and all within it.
func (c *Collector) Data(v jsonedit.Value, at jsonedit.Place, s Scope) {
	c.beginRoot()
	c.visit(v, &at, &s)
}

// ToolData is Data for the $ of a policy's paths.
func (c *Collector) ToolData(v jsonedit.Value, at jsonedit.Place, s Scope) {
	s.boxed, s.Structured = isBox(v), true
	c.beginRoot()
	c.visitRoot(v, &at, c.dataScope(&at, s))
}

// ToolText is Data for a text that a tool returns. A JSON document in it is a $ too.
func (c *Collector) ToolText(v jsonedit.Value, at jsonedit.Place, s Scope) {
	c.beginRoot()
	if !opensDocument(v.Text()) || !c.visitDocument(v, &at, c.dataScope(&at, s)) {
		s.Role = Prose
		c.visit(v, &at, &s)
	}
}

// beginRoot keeps what is harmless in one scope from counting in another.
func (c *Collector) beginRoot() { c.way = digest(rand.Uint64()) } //nolint:gosec // It need only be new.

// Text collects a string as it is, without looking for JSON in it.
func (c *Collector) Text(v jsonedit.Value, at jsonedit.Place, s Scope) {
	c.add(v, v.Text(), &at, &s, String)
}

// Name collects the name of the member at a place.
func (c *Collector) Name(name jsonedit.Value, at jsonedit.Place, s Scope) {
	c.visitName(name, digestOf(name.Text()), &at, &s)
}

// Unwanted collects a value that is to be dropped unread.
func (c *Collector) Unwanted(v jsonedit.Value, at jsonedit.Place, s Scope) {
	c.add(v, nil, &at, &s, Unwanted)
}

// Unreadable collects the bytes of a file, or what holds them.
func (c *Collector) Unreadable(v jsonedit.Value, at jsonedit.Place, s Scope) {
	c.add(v, nil, &at, &s, Unreadable)
}

// Prunes reports whether Options.Keep drops what lies beside a tool's data.
func (c *Collector) Prunes() bool { return c.options.Keep != nil && !c.options.Keep.Cover(nil) }

func (c *Collector) dataScope(at *jsonedit.Place, s Scope) Scope {
	s.root, s.InData, s.pruning = int16(at.Depth()), true, c.options.Keep != nil
	return s
}

func (c *Collector) stepsTo(at *jsonedit.Place, s *Scope) []jsonedit.Step {
	c.steps = at.Steps(c.steps, int(s.root))
	return c.steps
}

// add returns the value's entry in the batch, which is valid until the next is added.
func (c *Collector) add(v jsonedit.Value, text []byte, at *jsonedit.Place, s *Scope, form Form) *Value {
	if len(c.batch.values) == batchSize || c.options.Bulk && c.batch.bytes > sharedBatchBytes {
		c.flush()
	}
	b := c.batch
	b.values, b.bytes = slices.Grow(b.values, 1)[:len(b.values)+1], b.bytes+len(text)
	added := &b.values[len(b.values)-1]
	added.JSON, added.Text, added.Place, added.Scope = v, text, *at, *s
	added.Form, added.opensWrapper, added.harmless, added.order, added.digest = form, false, false, c.collected, 0
	c.collected++
	return added
}

func (c *Collector) flush() {
	if c.crew != nil {
		c.crew.take(c.batch)
		c.batch = c.crew.next()
	}
}

// visit reports whether anything of the value is kept.
func (c *Collector) visit(v jsonedit.Value, at *jsonedit.Place, s *Scope) (kept bool) {
	switch v.Kind() {
	case jsonedit.String:
		return c.visitString(v, at, s)
	case jsonedit.Object, jsonedit.Array:
		c.visitContainer(v, at, s)
		return true
	case jsonedit.Number:
		if !s.pruning {
			c.add(v, v.Text(), at, s, Number)
		}
	case jsonedit.Missing, jsonedit.Null, jsonedit.Bool:
	}
	return !s.pruning
}

// visitRoot is for a value that cannot be left out, as nothing holds it. It becomes null.
func (c *Collector) visitRoot(v jsonedit.Value, at *jsonedit.Place, s Scope) {
	s.pruning = s.pruning && !c.options.Keep.Cover(c.stepsTo(at, &s))
	if !c.visit(v, at, &s) && v.Kind() != jsonedit.Null {
		c.add(v, null, at, &s, Unwanted)
	}
}

// null is the Text of an unwanted value that leaves null behind.
var null = []byte("null")

func (c *Collector) visitContainer(v jsonedit.Value, at *jsonedit.Place, s *Scope) {
	container := c.Enter(v, *at)
	if container == nil {
		return
	}
	if c.options.Sheets && s.sheet == nil && (s.Role == Data || s.Role == Prose) {
		if found := sheet.Read(container, jsonedit.Value.Text, c.scanner.ScanLayout); found != nil {
			within := *s
			s, within.sheet = &within, found
		}
	}
	before := c.collected
	switch all := container.Whole(); {
	case v.Kind() == jsonedit.Object:
		c.visitMembers(v, container, s)
	case c.options.Bulk && c.crew != nil && all.Size() > 2*runSize:
		c.visitRuns(container, s)
	default:
		c.visitElements(all, c.way, s)
	}
	if c.collected == before {
		c.containers.Leave(container)
	}
}

// placeIn returns the memory for the places in a container. A variable of the loops would be allocated for each value.
func (c *Collector) placeIn(container *jsonedit.Container) *jsonedit.Place {
	for len(c.places) <= container.Depth() {
		c.places = append(c.places, new(jsonedit.Place))
	}
	return c.places[container.Depth()]
}

func (c *Collector) visitMembers(v jsonedit.Value, object *jsonedit.Container, s *Scope) {
	place, way := c.placeIn(object), c.way
	for name, member := range v.Members() {
		text := name.Text()
		named := digestOf(text)
		if *place, c.way = object.Member(text), way.then(named); c.visitEntry(member, place, s) {
			c.visitName(name, named, place, s)
		}
	}
	*place = jsonedit.Place{}
}

func (c *Collector) visitElements(elements jsonedit.Run, way digest, s *Scope) {
	for i, element := range elements.Elements() {
		c.visitElement(elements.In, i, element, way, s)
	}
}

func (c *Collector) visitElement(array *jsonedit.Container, i int, v jsonedit.Value, way digest, s *Scope) {
	place := c.placeIn(array)
	if *place, c.way = array.Element(i), way.then(inArray); place.Field() != nil {
		c.way = c.way.then(digestOf(place.Field()))
	}
	c.visitEntry(v, place, s)
	*place = jsonedit.Place{}
}

func (c *Collector) visitRuns(array *jsonedit.Container, s *Scope) {
	way := c.way
	for elements := range array.Runs(runSize) {
		if !elements.Apart || elements.Size() < leastRun {
			c.visitElements(elements, way, s)
			continue
		}
		if len(c.batch.values) > 0 {
			c.flush()
		}
		c.batch.run = run{elements, *s, way}
		c.collected++
		c.flush()
	}
}

// The steps of a way that have no name.
const (
	inArray digest = iota + 1
	inText
	toNumber
)

func (c *Collector) visitEntry(v jsonedit.Value, at *jsonedit.Place, s *Scope) (kept bool) {
	switch kind := v.Kind(); {
	case s.pruning:
		return c.visitPruned(v, at, *s)
	case c.options.Bulk && len(c.options.Untrusted) == 0 && s.sheet == nil &&
		(kind == jsonedit.String || kind == jsonedit.Number):
		c.visitRecurring(v, kind, at, s)
		return true
	}
	return c.visit(v, at, s)
}

func (c *Collector) visitPruned(v jsonedit.Value, at *jsonedit.Place, s Scope) (kept bool) {
	match := c.options.Keep.Match(c.stepsTo(at, &s))
	if s.pruning = match == jsonedit.Above; match != jsonedit.Outside && c.visit(v, at, &s) {
		return true
	}
	c.add(v, nil, at, &s, Unwanted)
	return false
}

// visitRecurring spares the finders a value that they have already seen under the same names.
func (c *Collector) visitRecurring(v jsonedit.Value, kind jsonedit.Kind, at *jsonedit.Place, s *Scope) {
	text := v.Text()
	if len(text) > longestRecurring {
		c.visit(v, at, s)
		return
	}
	seen := c.way.then(digestOf(text))
	if kind == jsonedit.Number {
		seen = seen.then(toNumber)
	}
	if c.harmless.values.has(seen) {
		if kind == jsonedit.String && (s.Role == Prose || HasWords(text)) { // It may still repeat a name.
			c.add(v, text, at, s, String).harmless = true
		}
		return
	}
	before := c.collected
	if c.visit(v, at, s); c.collected == before+1 && len(c.batch.values) > 0 {
		if added := &c.batch.values[len(c.batch.values)-1]; added.JSON == v {
			added.digest = seen
		}
	}
}

func (c *Collector) visitName(name jsonedit.Value, named digest, at *jsonedit.Place, s *Scope) {
	if !c.options.SkipHarmlessNames || !c.harmless.names.has(named) {
		// A name may stand between two wrapped values.
		c.add(name, name.Text(), at, s, Name).wrapped = len(c.options.Untrusted) > 0
	}
}

func (c *Collector) visitString(v jsonedit.Value, at *jsonedit.Place, s *Scope) (kept bool) {
	text := v.Text()
	if !s.decoded && !s.pruning && (s.Role == Data || s.Role == Prose) && mayHoldFile(text, at) &&
		c.visitEncoded(v, text, at, *s) {
		return true
	}
	opensWrapper := len(c.options.Untrusted) > 0 && !s.pruning && !s.wrapped && c.isUntrusted(v, at, s)
	form, wrapped := String, s.wrapped || opensWrapper
	if jsonedit.LooksLikeJSON(text) {
		within := *s
		if within.wrapped = wrapped; c.visitDocument(v, at, within) {
			form = Document
		}
	}
	switch {
	case form == String && s.pruning:
		return false
	case form == String || wrapped:
		added := c.add(v, text, at, s, form)
		added.wrapped, added.opensWrapper = wrapped, opensWrapper
	}
	return true
}

// visitDocument walks the JSON in a string, and reports whether there was any.
func (c *Collector) visitDocument(v jsonedit.Value, at *jsonedit.Place, s Scope) bool {
	doc, err := v.ParseText()
	if errors.Is(err, jsonedit.ErrDepth) || err == nil && s.Nesting == MaxNesting {
		c.err = jsonedit.ErrDepth
		return true
	}
	if err != nil {
		return false
	}
	if !s.pruning && isRowOnEachLine(doc) {
		doc.Discard()
		return false
	}
	if s.Nesting++; s.Role != Choice && s.Role != Typed && s.Role != Argument {
		s.Role = Data
	}
	s.decoded, s.sheet = false, nil
	way, before := c.way.then(inText), c.collected
	for root := range doc.Roots() {
		c.way = way
		c.visitRoot(root, at, s)
	}
	c.leave(doc, before)
	return true
}

// leave ends the walk of a document in a string, before which so many values had been collected.
func (c *Collector) leave(doc *jsonedit.Doc, before int32) {
	if c.collected == before {
		doc.Discard()
	} else if c.batch.walked = append(c.batch.walked, doc); len(c.batch.walked) >= batchSize {
		c.flush()
	}
}

// isRowOnEachLine recognises a table of lists, whose header only a reader of the whole text can apply.
func isRowOnEachLine(doc *jsonedit.Doc) bool {
	rows := 0
	for root := range doc.Roots() {
		if root.Kind() != jsonedit.Array {
			return false
		}
		for _, cell := range root.Elements() {
			if cell.Kind() >= jsonedit.Object {
				return false
			}
		}
		rows++
	}
	return rows > 1
}

func opensDocument(text []byte) bool {
	return jsonedit.LooksLikeJSON(text) && !bytes.HasSuffix(bytes.TrimSpace(text), []byte(`"`))
}

// HoldsDocument reports whether v is a string that holds a JSON object or array.
func HoldsDocument(v jsonedit.Value) bool {
	if v.Kind() != jsonedit.String || !opensDocument(v.Text()) {
		return false
	}
	doc, err := v.ParseText()
	if err == nil {
		doc.Discard()
	}
	return err == nil
}
