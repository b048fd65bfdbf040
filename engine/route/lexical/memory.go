package lexical

import (
	"sync"
	"sync/atomic"
)

// Memory keeps what a text says whatever the catalogue. Indexes that share one read each description and request
// once, which is most of the work when many catalogues differ by one edit. It is safe for concurrent use.
// The zero Memory keeps nothing.
type Memory struct {
	sentences *memo[[]sentence]
	mentions  *memo[wording]
	// The terms of a text, without and with those that only examples can give a weight to.
	words, phrases *memo[reading]
}

// NewMemory returns a Memory that keeps texts, up to a fixed amount.
func NewMemory() Memory {
	return Memory{new(memo[[]sentence]), new(memo[wording]), new(memo[reading]), new(memo[reading])}
}

// A memo keeps the first results of a function of a text. A nil one keeps none.
type memo[T any] struct {
	results sync.Map
	bytes   atomic.Int64 // of the texts that were offered
}

func (m *memo[T]) of(text string, work func() T) T {
	const mostBytes = 1 << 20 // a result is some fifty times the size of its text
	if m == nil {
		return work()
	}
	if result, known := m.results.Load(text); known {
		return result.(T)
	}
	result := work()
	if m.bytes.Add(int64(len(text))) <= mostBytes {
		m.results.Store(text, result)
	}
	return result
}
