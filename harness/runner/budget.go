package runner

import (
	"fmt"
	"sync"

	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/harness/record"
)

// guessedOutputTokens stands in for a reply's length until one has been seen.
const guessedOutputTokens = 100

// Caps bound what one invocation spends on all its models together. Zero means no cap.
type Caps struct {
	Calls int // requests, retries included
	Cost  float64
}

type capError string

func (e capError) Error() string { return string(e) }

type budget struct {
	caps Caps

	mu    sync.Mutex
	calls int
	cost  float64 // spent, and set aside for calls in flight
}

// meter charges one model's calls to the budget.
type meter struct {
	*budget
	prices  *record.Prices
	dearest float64 // call so far
}

// Reserve sets aside the price of the dearest call so far, so that calls in flight stay under the cap too.
func (m *meter) Reserve(estimatedTokens int) (func(model.Usage, bool), error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	reserved := m.dearest
	if reserved == 0 && m.prices != nil {
		reserved = m.prices.Cost(model.Usage{Input: estimatedTokens, Output: guessedOutputTokens})
	}
	if m.caps.Calls > 0 && m.calls >= m.caps.Calls {
		return nil, capError(fmt.Sprintf("the cap of %d calls was reached", m.caps.Calls))
	}
	if m.caps.Cost > 0 && m.cost+reserved > m.caps.Cost {
		return nil, capError(fmt.Sprintf("the cost cap of %g was reached", m.caps.Cost))
	}
	m.calls++
	m.cost += reserved
	return func(used model.Usage, answered bool) {
		if m.prices == nil || answered && used == (model.Usage{}) {
			return // with no count of tokens, the estimate stands
		}
		m.mu.Lock()
		defer m.mu.Unlock()
		m.cost += m.prices.Cost(used) - reserved
		m.dearest = max(m.dearest, m.prices.Cost(used))
	}, nil
}
