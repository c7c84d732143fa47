package guard

import (
	"bytes"
	"slices"
	"strings"
	"sync"

	"github.com/hushproc/hushproc/detectors"
	"github.com/hushproc/hushproc/internal/inspect"
	"github.com/hushproc/hushproc/internal/policy"
	"github.com/hushproc/hushproc/internal/vault"
)

// A batch gathers the distinct values that a message hides.
type batch struct {
	vault *vault.Vault
	in    *inspection
	// pooled says that it came from batches.
	pooled bool

	items []vault.Item
	// nested tells, for each item, whether a JSON document within the message has settled its escapes.
	nested []bool
	index  itemIndex
	shown  []shown
	// names holds the items' placeholders, and spellings those of the value in hand.
	names     strings.Builder
	spellings []spelling
	// echoes are the placeholders that are in the vault already, and must stay there.
	echoes   map[string]bool
	personal bool
	// weight is what the items and the echoes take of the user's cap.
	weight int
}

// shown is a placeholder in the message.
type shown struct {
	*inspect.Decision
	hasRoom bool
}

// batches holds only those of results that had many values, and lets them go when such results stop.
var batches = sync.Pool{New: func() any { return new(batch) }}

const manyDecisions = 64

func openBatch(v *vault.Vault, in *inspection) *batch {
	if len(in.plan.Decisions) < manyDecisions {
		return &batch{vault: v, in: in}
	}
	b := batches.Get().(*batch)
	b.vault, b.in, b.pooled = v, in, true
	return b
}

func (b *batch) close() {
	if !b.pooled {
		return
	}
	clear(b.items)
	clear(b.shown)
	clear(b.spellings[:cap(b.spellings)])
	*b = batch{index: b.index, items: b.items[:0], nested: b.nested[:0], shown: b.shown[:0], spellings: b.spellings}
	batches.Put(b)
}

func (b *batch) gather() {
	route, plan := b.in.route, b.in.plan
	var restorable *detectors.TypeInfo // Most values are of the type before them.
	needsItem := func(d *inspect.Decision) bool {
		if d.Source < inspect.Link || d.Absorbed {
			return false
		}
		if d.Action == policy.Tokenize && (d.Info == restorable || route.Server.Restorable(d.Info.Type)) {
			restorable = d.Info
			return true
		}
		return d.Action == inspect.Reference
	}
	for i := range plan.Decisions {
		d := &plan.Decisions[i]
		b.personal = b.personal || d.Source == inspect.Echo || d.Action == policy.Tokenize && route.Policy.TokensPerUser
		if d.Source == inspect.Echo && !b.echoes[d.Known.Placeholder] {
			if b.weight += (&vault.Item{Value: d.Known.Value}).Weight(); b.echoes == nil {
				b.echoes = map[string]bool{}
			}
			b.echoes[d.Known.Placeholder] = true
		}
	}
	repeats := repeatsIn(plan, route)
	for own := range plan.ByValue {
		spelled := false
		for i := range own {
			if !needsItem(&own[i]) {
				continue
			}
			if b.personal = true; len(b.shown) == 0 {
				b.makeRoom(len(plan.Decisions))
			}
			if !spelled {
				b.spellings, spelled = spellingsOf(own, b.spellings), true
			}
			b.spellings[i].Repeated = repeats[&own[i]]
			b.shown = append(b.shown, shown{&own[i], b.add(&own[i], &b.spellings[i])})
		}
	}
}

func (b *batch) makeRoom(decisions int) {
	const usualName = 40
	most := min(decisions, b.in.route.Policy.Vault.MaxPerUser)
	b.index.reset(most)
	b.items, b.nested, b.shown = slices.Grow(b.items, most), slices.Grow(b.nested, most), slices.Grow(b.shown, decisions)
	b.names.Grow(most * usualName)
}

// add gives a decision the placeholder of its item, and reports whether there is room for that.
func (b *batch) add(d *inspect.Decision, spelling *spelling) bool {
	route, nested := b.in.route, spelling.inJSON
	if d.Action == inspect.Reference {
		d.Replacement = b.placeholder(d, nil)
	} else if d.Known != nil && d.Source != inspect.Link {
		d.Replacement = b.in.tokens.token(d.Info.Type, d.Plain())
	}
	slot := b.index.find(d.Replacement, b.items)
	if at := slot.at(); at >= 0 && nested && b.nested[at] && !bytes.Equal(b.items[at].Escaped, spelling.Escaped) {
		// One placeholder can give back only one spelling.
		d.Replacement = b.placeholder(d, append([]byte{0}, spelling.Escaped...))
		slot = b.index.find(d.Replacement, b.items)
	}
	if slot.at() < 0 {
		b.items = append(b.items, vault.Item{})
		item := &b.items[len(b.items)-1]
		item.Type, item.Value, item.Spelling = d.Info.Type, d.Plain(), spelling.Spelling
		item.Server, item.Tool, item.Home, item.Role = route.Server.Name, b.in.event.Tool, route.Home, route.Server.Role
		weight := item.Weight()
		if len(item.Value) > vault.MaxValueSize || b.weight+weight > route.Policy.Vault.MaxPerUser {
			*item, b.items = vault.Item{}, b.items[:len(b.items)-1]
			return false
		}
		start := b.names.Len()
		b.names.Write(d.Replacement)
		item.Placeholder, b.weight = b.names.String()[start:], b.weight+weight
		slot.position, b.nested = uint32(len(b.items)), append(b.nested, false)
	}
	at := slot.at()
	item := &b.items[at]
	item.Repeated, item.Number = item.Repeated || spelling.Repeated, item.Number || spelling.Number
	if item.Written, item.Stood = spelling.Written, item.Stood|spelling.Stood; nested {
		item.Escaped, b.nested[at] = spelling.Escaped, true
	}
	return true
}

func (b *batch) placeholder(d *inspect.Decision, variant []byte) []byte {
	text := slices.Concat(d.Text(), variant)
	if d.Action != inspect.Reference {
		return b.in.tokens.token(d.Info.Type, text)
	}
	if d.Info != policy.Link {
		text = slices.Concat([]byte(d.Info.Type+" "), text)
	}
	return []byte(b.vault.Reference(b.in.route.Caller.Pseudonym, text))
}
