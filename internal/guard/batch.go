package guard

import (
	"bytes"
	"slices"
	"sync"

	"github.com/hushproc/hushproc/detectors"
	"github.com/hushproc/hushproc/internal/inspect"
	"github.com/hushproc/hushproc/internal/policy"
	"github.com/hushproc/hushproc/internal/quoting"
	"github.com/hushproc/hushproc/internal/vault"
)

// A batch gathers the distinct values that a message hides.
type batch struct {
	vault *vault.Vault
	in    *inspection
	// pooled says that it came from batches.
	pooled bool

	items []vault.Item
	// keys has one for each item.
	keys  []itemKey
	index itemIndex
	shown []shown
	// spellings are those of the value in hand.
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
	// item is its index among the batch's, or -1.
	item int
}

func (s shown) hasRoom() bool { return s.item >= 0 }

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
	clear(b.keys)
	clear(b.shown)
	clear(b.spellings[:cap(b.spellings)])
	*b = batch{index: b.index, items: b.items[:0], keys: b.keys[:0], shown: b.shown[:0], spellings: b.spellings}
	batches.Put(b)
}

func (b *batch) gather(numbers numbers) {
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
			b.shown = append(b.shown, shown{&own[i], b.add(&own[i], &b.spellings[i], numbers)})
		}
	}
}

func (b *batch) makeRoom(decisions int) {
	most := min(decisions, b.in.route.Policy.Vault.MaxPerUser)
	b.index.reset(most)
	b.items, b.keys, b.shown = slices.Grow(b.items, most), slices.Grow(b.keys, most), slices.Grow(b.shown, decisions)
}

// add returns the index of a decision's item, or -1 if there is no room for that.
func (b *batch) add(d *inspect.Decision, spelling *spelling, numbers numbers) int {
	route, nested := b.in.route, spelling.inJSON
	key := itemKey{typ: d.Info.Type, isReference: d.Action == inspect.Reference}
	switch {
	case key.isReference:
		key.text = d.Text()
	case d.Known != nil && d.Source != inspect.Link:
		key.text = d.Plain()
	case spelling.Stood == quoting.SingleQuotes && quoting.HasEscapedApostrophes(d.Text()):
		// Its escapes are undone elsewhere, which must not befall the same text from another place.
		key.text = slices.Concat(d.Text(), []byte("\x00quoted"))
	default:
		key.text = numbers.tokenized(d)
	}
	slot := b.index.find(&key, b.keys)
	if at := slot.at(); at >= 0 && nested && b.keys[at].nested && !bytes.Equal(b.items[at].Escaped, spelling.Escaped) {
		// One placeholder can give back only one spelling.
		key.text = slices.Concat(d.Text(), []byte{0}, spelling.Escaped)
		slot = b.index.find(&key, b.keys)
	}
	if slot.at() < 0 {
		if b.weight >= route.Policy.Vault.MaxPerUser {
			return -1
		}
		b.items = append(b.items, vault.Item{})
		item := &b.items[len(b.items)-1]
		item.Type, item.Value, item.Spelling = d.Info.Type, d.Plain(), spelling.Spelling
		item.Server, item.Tool, item.Home, item.Role = route.Server.Name, b.in.event.Tool, route.Home, route.Server.Role
		weight := item.Weight()
		if len(item.Value) > vault.MaxValueSize || b.weight+weight > route.Policy.Vault.MaxPerUser {
			*item, b.items = vault.Item{}, b.items[:len(b.items)-1]
			return -1
		}
		slot.position, b.keys, b.weight = uint32(len(b.items)), append(b.keys, key), b.weight+weight
	}
	at := slot.at()
	item := &b.items[at]
	item.Repeated, item.Number = item.Repeated || spelling.Repeated, item.Number || spelling.Number
	if item.Written, item.Stood = spelling.Written, item.Stood|spelling.Stood; nested {
		item.Escaped, b.keys[at].nested = spelling.Escaped, true
	}
	return at
}

// name gives each item its placeholder. So none is made twice, or for a value that has no room.
func (b *batch) name() {
	b.in.tokens.share(len(b.items), func(tokens *tokenizer, from, to int) {
		for i := from; i < to; i++ {
			b.items[i].Placeholder = b.placeholder(&b.keys[i], tokens)
		}
	})
}

func (b *batch) placeholder(key *itemKey, tokens *tokenizer) []byte {
	text := key.text
	if !key.isReference {
		return tokens.token(key.typ, text)
	}
	if key.typ != policy.LinkType {
		text = slices.Concat([]byte(key.typ+" "), text)
	}
	return []byte(b.vault.Reference(b.in.route.Caller.Pseudonym, text))
}
