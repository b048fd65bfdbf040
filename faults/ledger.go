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

	contentBudget   = 128 << 20 // bytes of writes kept whole, for comparing
	contentOverhead = 8 << 10   // counted for each, for its entry and its reply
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

// ledgerWriter is the ledger while it is being written.
type ledgerWriter struct {
	keep int

	mutex   sync.Mutex
	latest  []*Entry
	totals  Ledger // but for its entries
	effects map[digest]struct{}
	spent   int // of contentBudget
}

func newLedgerWriter(keep int) *ledgerWriter {
	return &ledgerWriter{keep: keep, totals: Ledger{Fired: map[string]int{}}, effects: map[digest]struct{}{}}
}

func (w *ledgerWriter) snapshot() Ledger {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	ledger := w.totals
	ledger.Fired, ledger.Closed = maps.Clone(ledger.Fired), slices.Clone(ledger.Closed)
	ledger.Earlier = slices.Clip(ledger.Earlier) // it only grows, so it need not be copied
	ledger.Dropped = ledger.Requests - len(w.latest)
	ledger.Entries = make([]Entry, len(w.latest))
	for i, entry := range w.latest {
		ledger.Entries[i] = *entry
	}
	return ledger
}

func (w *ledgerWriter) total(change func(*Ledger)) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	change(&w.totals)
}

func (w *ledgerWriter) open(entry Entry, hash digest) *openEntry {
	o := &openEntry{ledgerWriter: w, entry: entry, hash: hash}
	o.entry.Hash = hex.EncodeToString(hash[:])
	w.mutex.Lock()
	defer w.mutex.Unlock()
	o.entry.Arrived = time.Now()
	if content := entry.Content; content != nil {
		if w.spent += len(content.Body) + contentOverhead; w.spent > contentBudget {
			o.entry.Content = nil
		}
	}
	if len(w.latest) == w.keep && w.latest[0].Content != nil {
		w.totals.Earlier = append(w.totals.Earlier, *w.latest[0])
	}
	w.latest = append(w.latest[max(len(w.latest)+1-w.keep, 0):], &o.entry)
	w.totals.Requests++
	return o
}

// openEntry is an entry that is being written. Each fact is noted before the client can see its
// consequence, so that a client which has its reply finds the entry complete.
type openEntry struct {
	ledgerWriter *ledgerWriter
	entry        Entry
	hash         digest
}

func (o *openEntry) note(change func(*Entry)) {
	o.ledgerWriter.mutex.Lock()
	defer o.ledgerWriter.mutex.Unlock()
	change(&o.entry)
}

// ended notes the end, unless there has been one.
func (o *openEntry) ended(hungUp bool) {
	o.note(func(e *Entry) {
		if e.Ended.IsZero() {
			e.Ended, e.HungUp = time.Now(), hungUp
		}
	})
}

func (o *openEntry) landed() {
	o.note(func(e *Entry) {
		w := o.ledgerWriter
		e.Landed = true
		w.totals.Landed++
		switch _, e.Doubled = w.effects[o.hash]; {
		case e.Doubled:
			w.totals.Doubled++
		case len(w.effects) < mostEffects:
			w.effects[o.hash] = struct{}{}
		default:
			w.totals.Inexact = true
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
