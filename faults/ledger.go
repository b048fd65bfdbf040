package faults

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/skilldrill/skilldrill/engine/ledger"
)

const (
	defaultKeep  = 1000
	longestText  = 1 << 10
	longestReply = 64 << 10
	mostEffects  = 1 << 18
)

type digest [16]byte

func digestOf(body []byte, parts ...string) digest {
	head := make([]byte, 0, 256)
	for _, part := range parts {
		head = append(binary.AppendUvarint(head, uint64(len(part))), part...)
	}
	inner := sha256.Sum256(body)
	sum := sha256.Sum256(append(head, inner[:]...))
	return digest(sum[:len(digest{})])
}

// book is the ledger while it is being written.
type book struct {
	keep int

	mutex   sync.Mutex
	ring    []*Entry
	totals  Ledger // but for its entries
	effects map[digest]struct{}
}

func newBook(keep int) *book {
	return &book{keep: keep, totals: Ledger{Fired: map[string]int{}}, effects: map[digest]struct{}{}}
}

func (b *book) snapshot() Ledger {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	ledger := b.totals
	ledger.Fired, ledger.Closed = maps.Clone(ledger.Fired), slices.Clone(ledger.Closed)
	ledger.Dropped = ledger.Requests - len(b.ring)
	ledger.Entries = make([]Entry, len(b.ring))
	for i := range b.ring {
		ledger.Entries[i] = *b.ring[(ledger.Dropped+i)%len(b.ring)]
	}
	return ledger
}

func (b *book) total(change func(*Ledger)) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	change(&b.totals)
}

func (b *book) open(entry Entry, hash digest) *line {
	l := &line{book: b, entry: entry, hash: hash}
	l.entry.Hash = hex.EncodeToString(hash[:])
	b.mutex.Lock()
	defer b.mutex.Unlock()
	l.entry.Arrived = time.Now()
	if len(b.ring) < b.keep {
		b.ring = append(b.ring, &l.entry)
	} else {
		b.ring[b.totals.Requests%b.keep] = &l.entry
	}
	b.totals.Requests++
	return l
}

// line is an entry that is being written. Each fact is noted before the client can see its
// consequence, so that a client which has its reply finds the entry complete.
type line struct {
	book  *book
	entry Entry
	hash  digest
}

func (l *line) note(change func(*Entry)) {
	l.book.mutex.Lock()
	defer l.book.mutex.Unlock()
	change(&l.entry)
}

func (l *line) fired(kind string) {
	l.note(func(e *Entry) {
		e.Fault = kind
		l.book.totals.Fired[kind]++
	})
}

// ended notes the end, unless there has been one.
func (l *line) ended(hungUp bool) {
	l.note(func(e *Entry) {
		if e.Ended.IsZero() {
			e.Ended, e.HungUp = time.Now(), hungUp
		}
	})
}

func (l *line) landed() {
	l.note(func(e *Entry) {
		b := l.book
		e.Landed = true
		b.totals.Landed++
		switch _, e.Doubled = b.effects[l.hash]; {
		case e.Doubled:
			b.totals.Doubled++
		case len(b.effects) < mostEffects:
			b.effects[l.hash] = struct{}{}
		default:
			b.totals.Inexact = true
		}
	})
}

// The ledger is kept here, and read by packages that know nothing of faults.
type (
	// Ledger is what a proxy has seen.
	Ledger = ledger.Ledger
	// Entry is one request of a ledger.
	Entry = ledger.Entry
	// Span is a stretch of time.
	Span = ledger.Span
)
