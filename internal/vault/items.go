package vault

import (
	"context"
	"encoding/base32"
	"encoding/base64"
	"errors"
	"time"

	"github.com/hushproc/hushproc/detectors"
	"github.com/hushproc/hushproc/internal/identity"
	"github.com/hushproc/hushproc/internal/keyring"
	"github.com/hushproc/hushproc/internal/placeholder"
	"github.com/hushproc/hushproc/internal/quoting"
	"github.com/hushproc/hushproc/internal/store"
)

const itemsKind = "vault"

// Limits bound the items that are kept.
type Limits struct {
	TTL        time.Duration
	MaxPerUser int
	MaxTotal   int
}

// A Home tells one MCP server from every other, whatever the policy calls them.
type Home string

// HomeOf returns the home that is reached by some names, such as a route's, a host's and a path.
func HomeOf(ring *keyring.Ring, names ...string) Home {
	parts := make([][]byte, len(names))
	for i, name := range names {
		parts[i] = []byte(name)
	}
	return Home(base64.RawURLEncoding.EncodeToString(ring.Digest("home", parts...)[:9]))
}

// An Item is the value behind a placeholder. The tags give the stored format.
type Item struct {
	Type  detectors.Type `json:"type"`
	Value []byte         `json:"value,omitempty"`
	Spelling
	// Server and Tool issued the value, at Home. An item of format version 1 has no home.
	Server string `json:"server"`
	Tool   string `json:"tool,omitempty"`
	Home   Home   `json:"home,omitempty"`
	// Role is the one that its owner had then.
	Role string `json:"role,omitempty"`

	Placeholder []byte `json:"-"`
	// KeyID is set by Fetch, to the key that the item was sealed under.
	KeyID string `json:"-"`
}

// A Spelling says how a value was written, so that it can be written back just so.
type Spelling struct {
	// Number says that it was the literal of a JSON number.
	Number bool `json:"number,omitzero"`
	// Written is a link with the escapes that its text gave it, such as &amp;.
	Written []byte `json:"written,omitempty"`
	// Escaped is the value as a JSON document within the result spelled it, if that has escapes.
	Escaped []byte `json:"escaped,omitempty"`
	// Repeated says that one text had it both under a label and without one.
	Repeated bool `json:"repeated,omitzero"`
	// Stood is what enclosed it in text, where that matters.
	Stood quoting.Enclosure `json:"stood,omitzero"`
}

func (s *Spelling) isPlain() bool {
	return !s.Number && !s.Repeated && s.Stood == 0 && s.Written == nil && s.Escaped == nil
}

var referenceEncoding = base32.NewEncoding("abcdefghijklmnopqrstuvwxyz234567").WithPadding(base32.NoPadding)

// Reference returns the reference for an owner's URL. It is a keyed digest, so
// every replica makes the same one, and it tells nothing without the index key.
func (v *Vault) Reference(owner identity.Pseudonym, url []byte) string {
	digest := v.keys.Load().Digest("reference", []byte(owner), url)
	return placeholder.ReferencePrefix + referenceEncoding.EncodeToString(digest[:10])[:placeholder.ReferenceCharacters]
}

// Weight returns how much of limits.MaxPerUser an item takes at most.
func (i *Item) Weight() int {
	const envelope = 320
	size := envelope + len(i.Tool) + base64.StdEncoding.EncodedLen(len(i.Value)+len(i.Written)+len(i.Escaped))
	return 1 + size/store.SlotSize
}

// Keep stores some items, or extends their life. They come from one result, have distinct placeholders,
// and weigh no more than limits.MaxPerUser. After an error none may be relied on. What this replica has
// just stored is not written again, if the store confirms that it was still there after the result came.
func (v *Vault) Keep(ctx context.Context, owner identity.Pseudonym, limits Limits, items []Item) error {
	if len(items) == 0 {
		return nil
	}
	if owner == "" {
		return ErrNoOwner
	}
	d := delivery{
		Vault: v, collection: v.collection(owner, itemsKind), items: items,
		limits: v.limits(limits.TTL, limits.MaxPerUser, limits.MaxTotal),
	}
	err := d.deliver(ctx)
	if errors.Is(err, store.OutOfMemory) {
		return ErrFull
	}
	return err
}

// Fetch returns, in one batch, the items behind an owner's distinct placeholders, one for each home that
// issued it, and lets them live ttl from now. Items of format version 1 are found only for the given servers.
func (v *Vault) Fetch(
	ctx context.Context, owner identity.Pseudonym, placeholders, servers []string, ttl time.Duration,
) (map[string][]Item, error) {
	items := make(map[string][]Item, len(placeholders))
	if owner == "" {
		return items, nil
	}
	collection, each := v.collection(owner, itemsKind), 1+len(servers)
	ids := make([]string, 0, len(placeholders)*each)
	namer := collection.itemNamer()
	for _, placeholder := range placeholders {
		ids = append(ids, string(namer.id([]byte(placeholder))))
		for _, server := range servers {
			ids = append(ids, collection.id(server, placeholder))
		}
	}
	entries, err := v.store.Renew(ctx, collection.Collection, ids, v.limits(ttl, 0, 0))
	if err != nil {
		return nil, err
	}
	sealer := collection.ring.Sealer(itemsKind, collection.Owner)
	for i, entry := range entries {
		add := func(sealed, record []byte) {
			placeholder := placeholders[i/each]
			item := Item{Placeholder: []byte(placeholder), KeyID: keyring.SealedKeyID(sealed)}
			if readRecord(record, &item) {
				items[placeholder] = append(items[placeholder], item)
			}
		}
		if isVersion1 := i%each > 0; isVersion1 {
			add(entry, collection.open(ids[i], entry))
			continue
		}
		for sealed := range store.Parts(entry) {
			record, _ := sealer.Open(sealed, ids[i]) // What does not open is absent.
			add(sealed, record)
		}
	}
	return items, nil
}
