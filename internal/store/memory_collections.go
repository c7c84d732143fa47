package store

import (
	"container/list"
	"context"
	"math"
	"slices"
	"time"
)

type memoryCollection struct {
	order   list.List // of memoryEntry, the next to expire first
	byID    map[string]*list.Element
	sweeper *time.Timer
	// total names the count that its entries go toward.
	total string
	// lost is the last serial that may have left out of turn, as it can after a TTL is lowered.
	lost int64
}

type memoryEntry struct {
	Entry
	expires time.Time
	// serial is its place in a [Stretch].
	serial int64
}

func entryOf(element *list.Element) memoryEntry {
	entry, _ := element.Value.(memoryEntry)
	return entry
}

// Put implements [Collections].
func (m *Memory) Put(_ context.Context, collection Collection, limits Limits, entries []Entry) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.put(collection, limits, limits.weigh(entries))
}

// PutFrom implements [Collections].
func (m *Memory) PutFrom(
	_ context.Context, collection Collection, limits Limits, source Source, entries []Entry, relied Stretch,
) (Receipt, error) {
	entries = source.frame(entries)
	m.mu.Lock()
	defer m.mu.Unlock()
	s := m.sweep(collection)
	for i, entry := range entries {
		if element := s.byID[entry.ID]; element != nil {
			entries[i].Sealed = joinedParts(entry.Sealed, entryOf(element).Sealed)
		}
	}
	first := m.serial + 1
	err := m.put(collection, limits, entries)
	return Receipt{Written: Stretch{first, m.serial}, Intact: m.extent(s).Covers(relied)}, err
}

// Extent implements [Collections].
func (m *Memory) Extent(_ context.Context, collection Collection) (Stretch, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.extent(m.sweep(collection)), nil
}

func (m *Memory) extent(s *memoryCollection) Stretch {
	if s.order.Len() == 0 {
		return Stretch{}
	}
	return Stretch{max(entryOf(s.order.Front()).serial, s.lost+1), m.serial}
}

// Add implements [Collections].
func (m *Memory) Add(_ context.Context, collection Collection, limits Limits, entry Entry) (taken bool, err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if element := m.sweep(collection).byID[entry.ID]; element != nil &&
		!slices.Equal(entryOf(element).Sealed, entry.Sealed) {
		return true, nil
	}
	return false, m.put(collection, limits, limits.weigh([]Entry{entry}))
}

// Admit implements [Collections].
func (m *Memory) Admit(
	_ context.Context, collection Collection, id string, ttl time.Duration, limit int,
) (wait time.Duration, err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	s := m.sweep(collection)
	if s.byID[id] != nil {
		return 0, nil
	}
	if len(s.byID) < limit {
		return 0, m.put(collection, Limits{TTL: ttl, PerOwner: limit, Total: math.MaxInt}, []Entry{{id, []byte("1")}})
	}
	last := s.order.Front()
	for range len(s.byID) - limit {
		last = last.Next()
	}
	return max(time.Until(entryOf(last).expires), 1), nil
}

// Take implements [Collections].
func (m *Memory) Take(_ context.Context, collection Collection, id string) ([]byte, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	s := m.sweep(collection)
	defer m.settle(collection, s)
	element := s.byID[id]
	if element == nil {
		return nil, nil
	}
	m.remove(s, element)
	return entryOf(element).Sealed, nil
}

func (m *Memory) put(collection Collection, limits Limits, entries []Entry) error {
	s := m.sweep(collection)
	defer m.settle(collection, s)
	if len(s.byID) == 0 {
		s.total = limits.total(collection)
	}
	fresh := 0
	for _, entry := range entries {
		if s.byID[entry.ID] == nil {
			fresh++
		}
	}
	if min(fresh, limits.PerOwner-len(s.byID)) > max(limits.Total-m.totals[s.total], 0) {
		return Full
	}

	for _, entry := range entries {
		if element := s.byID[entry.ID]; element != nil {
			m.remove(s, element)
		}
	}
	for len(s.byID) > 0 && len(s.byID)+len(entries) > limits.PerOwner {
		m.remove(s, s.order.Front())
	}
	expires := time.Now().Add(limits.TTL)
	before := s.order.Back()
	for before != nil && entryOf(before).expires.After(expires) {
		before, s.lost = before.Prev(), m.serial
	}
	for _, entry := range entries {
		m.serial++
		held := memoryEntry{Entry{ID: entry.ID, Sealed: slices.Clone(entry.Sealed)}, expires, m.serial}
		if before == nil {
			before = s.order.PushFront(held)
		} else {
			before = s.order.InsertAfter(held, before)
		}
		s.byID[entry.ID] = before
	}
	m.totals[s.total] += len(entries)
	return nil
}

// Get implements [Collections].
func (m *Memory) Get(_ context.Context, collection Collection, ids []string) ([][]byte, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	s := m.sweep(collection)
	values := make([][]byte, len(ids))
	for i, id := range ids {
		if element := s.byID[id]; element != nil {
			values[i] = slices.Clone(entryOf(element).Sealed)
		}
	}
	return values, nil
}

// Renew implements [Collections].
func (m *Memory) Renew(_ context.Context, collection Collection, ids []string, limits Limits) ([][]byte, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	s := m.sweep(collection)
	values, found := make([][]byte, len(ids)), []Entry{}
	for i, id := range ids {
		if element := s.byID[id]; element != nil {
			values[i], found = slices.Clone(entryOf(element).Sealed), append(found, entryOf(element).Entry)
			for part := range framedParts(values[i]) {
				found = appendFillers(found, id, Source(part), part[partHeader:])
			}
		}
	}
	found = slices.DeleteFunc(found, func(entry Entry) bool { return s.byID[entry.ID] == nil })
	return values, m.put(collection, Limits{TTL: limits.TTL, PerOwner: math.MaxInt32, Total: math.MaxInt}, found)
}

// List implements [Collections].
func (m *Memory) List(_ context.Context, collection Collection) ([]Entry, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	var entries []Entry
	for element := m.sweep(collection).order.Front(); element != nil; element = element.Next() {
		entry := entryOf(element)
		entries = append(entries, Entry{ID: entry.ID, Sealed: slices.Clone(entry.Sealed)})
	}
	return entries, nil
}

// sweep returns a collection without what has expired, or a new one that is not yet kept.
func (m *Memory) sweep(collection Collection) *memoryCollection {
	s := m.collections[collection]
	if s == nil {
		return &memoryCollection{byID: map[string]*list.Element{}}
	}
	for now := time.Now(); len(s.byID) > 0 && !entryOf(s.order.Front()).expires.After(now); {
		m.remove(s, s.order.Front())
	}
	return s
}

// settle drops an empty collection, and keeps any other until its next expiry.
func (m *Memory) settle(collection Collection, s *memoryCollection) {
	if len(s.byID) == 0 {
		m.dropCollection(collection)
		return
	}
	m.collections[collection] = s
	wait := time.Until(entryOf(s.order.Front()).expires)
	if s.sweeper != nil {
		s.sweeper.Reset(wait)
		return
	}
	s.sweeper = time.AfterFunc(wait, func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.settle(collection, m.sweep(collection))
	})
}

func (m *Memory) remove(s *memoryCollection, element *list.Element) {
	delete(s.byID, entryOf(element).ID)
	s.order.Remove(element)
	m.totals[s.total]--
}

func (m *Memory) dropCollection(collection Collection) (found bool) {
	s := m.collections[collection]
	if s == nil {
		return false
	}
	s.sweeper.Stop()
	if m.totals[s.total] -= len(s.byID); m.totals[s.total] == 0 {
		delete(m.totals, s.total)
	}
	delete(m.collections, collection)
	return len(s.byID) > 0
}
