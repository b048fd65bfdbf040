package temporal

import (
	"bytes"
	"compress/gzip"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"github.com/skilldrill/skilldrill/engine/durable"
)

// formatVersion is that of a workflow's input, updates and memo.
const formatVersion = 1

// Temporal's defaults are 2 MB a payload and 4 MB a message, and for one run 2,000 updates, 51,200 events
// and 50 MB. Payloads are JSON, which adds a third to a piece.
const (
	pieceSize   = 1 << 20
	mostBytes   = 24 << 20
	mostUpdates = 1800
	mostEvents  = 40_000
	// Beyond the limits there is room for the entry that ends a task.
	spareBytes   = pieceSize
	spareUpdates = 100
)

// batch is what one atomic write adds to a journal.
type batch struct {
	Entries []json.RawMessage `json:"entries"`
	Summary durable.Summary   `json:"summary"`
}

// piece is a part of a compressed batch that fits one payload. A batch counts once its last piece is in the history.
type piece struct {
	Batch string `json:"batch"`
	Index int    `json:"index,omitempty"`
	Count int    `json:"count"`
	Size  int    `json:"size"` // of all the pieces
	Data  []byte `json:"data"`

	Epoch int `json:"epoch,omitempty"` // of the lease that writes; zero for a person
	Seen  int `json:"seen,omitempty"`  // the entries that the batch follows
}

func split(summary durable.Summary, bodies ...[]byte) ([]piece, error) {
	b := batch{Summary: summary}
	for _, body := range bodies {
		b.Entries = append(b.Entries, body)
	}
	var packed bytes.Buffer
	zip, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed) // the level is valid
	if err := json.NewEncoder(zip).Encode(b); err != nil {
		return nil, err
	}
	if err := zip.Close(); err != nil {
		return nil, err
	}
	id, chunks := rand.Text(), slices.Collect(slices.Chunk(packed.Bytes(), pieceSize))
	pieces := make([]piece, len(chunks))
	for i, data := range chunks {
		pieces[i] = piece{Batch: id, Index: i, Count: len(chunks), Size: packed.Len(), Data: data}
	}
	return pieces, nil
}

// assembly is the batch that is arriving. The workflow and the reader of its history share it, and so agree.
type assembly []piece

func (a assembly) takes(p piece) bool {
	return p.Index == 0 || len(a) == p.Index && a[0].Batch == p.Batch
}

// with returns the batch too, if p completes it. A first piece drops a batch that was left unfinished.
func (a assembly) with(p piece) (assembly, *batch, error) {
	if !a.takes(p) {
		return a, nil, fmt.Errorf("piece %d of a journal entry arrived out of order", p.Index+1)
	}
	if a = append(slices.Clone(a[:p.Index]), p); len(a) < p.Count {
		return a, nil, nil
	}
	parts := make([]io.Reader, len(a))
	for i := range a {
		parts[i] = bytes.NewReader(a[i].Data)
	}
	unzip, err := gzip.NewReader(io.MultiReader(parts...))
	if err != nil {
		return nil, nil, err
	}
	text, err := io.ReadAll(unzip) // to the end, where the checksum is
	if err != nil {
		return nil, nil, err
	}
	var whole batch
	return nil, &whole, json.Unmarshal(text, &whole)
}
