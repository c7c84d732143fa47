package store

import (
	"container/list"
	"context"
	"slices"
	"time"
)

type memoryShelf struct {
	order   list.List // of memoryEntry, the next to expire first
	byID    map[string]*list.Element
	sweeper *time.Timer
}

type memoryEntry struct {
	Entry
	expires time.Time
}

func entryOf(element *list.Element) memoryEntry {
	entry, _ := element.Value.(memoryEntry)
	return entry
}

// Put implements [Shelves].
func (m *Memory) Put(_ context.Context, shelf Shelf, limits Limits, entries []Entry) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.put(shelf, limits, entries)
}

// Add implements [Shelves].
func (m *Memory) Add(_ context.Context, shelf Shelf, limits Limits, entry Entry) (taken bool, err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if element := m.sweep(shelf).byID[entry.ID]; element != nil && !slices.Equal(entryOf(element).Sealed, entry.Sealed) {
		return true, nil
	}
	return false, m.put(shelf, limits, []Entry{entry})
}

// Take implements [Shelves].
func (m *Memory) Take(_ context.Context, shelf Shelf, id string) ([]byte, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	s := m.sweep(shelf)
	defer m.settle(shelf, s)
	element := s.byID[id]
	if element == nil {
		return nil, nil
	}
	m.remove(shelf, s, element)
	return entryOf(element).Sealed, nil
}

func (m *Memory) put(shelf Shelf, limits Limits, entries []Entry) error {
	s := m.sweep(shelf)
	defer m.settle(shelf, s)
	fresh := 0
	for _, entry := range entries {
		if s.byID[entry.ID] == nil {
			fresh++
		}
	}
	if min(fresh, limits.PerOwner-len(s.byID)) > max(limits.Total-m.totals[shelf.Kind], 0) {
		return Full
	}

	for _, entry := range entries {
		if element := s.byID[entry.ID]; element != nil {
			m.remove(shelf, s, element)
		}
	}
	for len(s.byID) > 0 && len(s.byID)+len(entries) > limits.PerOwner {
		m.remove(shelf, s, s.order.Front())
	}
	expires := time.Now().Add(limits.TTL)
	before := s.order.Back()
	for before != nil && entryOf(before).expires.After(expires) {
		before = before.Prev()
	}
	for _, entry := range entries {
		held := memoryEntry{Entry{ID: entry.ID, Sealed: slices.Clone(entry.Sealed)}, expires}
		if before == nil {
			before = s.order.PushFront(held)
		} else {
			before = s.order.InsertAfter(held, before)
		}
		s.byID[entry.ID] = before
	}
	m.totals[shelf.Kind] += len(entries)
	return nil
}

// Get implements [Shelves].
func (m *Memory) Get(_ context.Context, shelf Shelf, ids []string) ([][]byte, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	s := m.sweep(shelf)
	values := make([][]byte, len(ids))
	for i, id := range ids {
		if element := s.byID[id]; element != nil {
			values[i] = slices.Clone(entryOf(element).Sealed)
		}
	}
	return values, nil
}

// List implements [Shelves].
func (m *Memory) List(_ context.Context, shelf Shelf) ([]Entry, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	var entries []Entry
	for element := m.sweep(shelf).order.Front(); element != nil; element = element.Next() {
		entry := entryOf(element)
		entries = append(entries, Entry{ID: entry.ID, Sealed: slices.Clone(entry.Sealed)})
	}
	return entries, nil
}

// sweep returns a shelf without what has expired, or a new one that is not yet kept.
func (m *Memory) sweep(shelf Shelf) *memoryShelf {
	s := m.shelves[shelf]
	if s == nil {
		return &memoryShelf{byID: map[string]*list.Element{}}
	}
	for now := time.Now(); len(s.byID) > 0 && !entryOf(s.order.Front()).expires.After(now); {
		m.remove(shelf, s, s.order.Front())
	}
	return s
}

// settle drops an empty shelf, and keeps any other until its next expiry.
func (m *Memory) settle(shelf Shelf, s *memoryShelf) {
	if len(s.byID) == 0 {
		m.dropShelf(shelf)
		return
	}
	m.shelves[shelf] = s
	wait := time.Until(entryOf(s.order.Front()).expires)
	if s.sweeper != nil {
		s.sweeper.Reset(wait)
		return
	}
	s.sweeper = time.AfterFunc(wait, func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.settle(shelf, m.sweep(shelf))
	})
}

func (m *Memory) remove(shelf Shelf, s *memoryShelf, element *list.Element) {
	delete(s.byID, entryOf(element).ID)
	s.order.Remove(element)
	m.totals[shelf.Kind]--
}

func (m *Memory) dropShelf(shelf Shelf) (found bool) {
	s := m.shelves[shelf]
	if s == nil {
		return false
	}
	s.sweeper.Stop()
	m.totals[shelf.Kind] -= len(s.byID)
	delete(m.shelves, shelf)
	return len(s.byID) > 0
}
