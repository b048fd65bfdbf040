package lexical

import "math/bits"

// A table numbers terms in the order of their first appearance. Terms are hashes already, which
// makes this faster than a map, and lookups are much of the cost of a request.
type table struct {
	terms []term  // by number
	slots []int32 // a term's number plus 1, or 0; about a quarter at most are in use
}

// reset empties the table, with room for capacity terms. The zero table needs it before use.
func (t *table) reset(capacity int) {
	t.terms, t.slots = t.terms[:0], zeroed(t.slots, 4<<bits.Len(uint(capacity)))
}

// slot returns where the term is, or else where it would go.
func (t *table) slot(key term) *int32 {
	for i := int(key >> 33); ; i++ {
		if slot := &t.slots[i&(len(t.slots)-1)]; *slot == 0 || t.terms[*slot-1] == key {
			return slot
		}
	}
}

// find returns the term's number, or -1.
func (t *table) find(key term) int32 { return *t.slot(key) - 1 }

// add returns the term's number, which is the next one if the term is new.
func (t *table) add(key term) int32 {
	if 4*len(t.terms) >= len(t.slots) {
		t.grow()
	}
	slot := t.slot(key)
	if *slot == 0 {
		t.terms = append(t.terms, key)
		*slot = int32(len(t.terms))
	}
	return *slot - 1
}

func (t *table) grow() {
	t.slots = make([]int32, 2*len(t.slots))
	for i, old := range t.terms {
		*t.slot(old) = int32(i + 1)
	}
}
