package target

import (
	"fmt"
	"sync"

	"github.com/skilldrill/skilldrill/engine/model"
)

// Caps bound what one invocation spends on all its models together. Zero means no cap.
type Caps struct {
	Calls int // requests, retries included
	Cost  float64
}

// Budget is what the targets of a run have spent against its caps.
type Budget struct {
	caps Caps

	mu       sync.Mutex
	settled  sync.Cond
	calls    int
	inFlight int
	cost     float64 // spent, and set aside for calls in flight
}

// NewBudget returns nil if there is no cap.
func NewBudget(caps Caps) *Budget {
	if caps == (Caps{}) {
		return nil
	}
	b := &Budget{caps: caps}
	b.settled.L = &b.mu
	return b
}

func (b *Budget) capsCost() bool { return b != nil && b.caps.Cost > 0 }

func (s *session) meter() model.Meter {
	if s.options.Budget == nil {
		return nil
	}
	return &meter{Budget: s.options.Budget, prices: s.Prices}
}

// meter charges one model's calls to the budget.
type meter struct {
	*Budget
	prices            *Prices
	highest           float64 // cost of one call so far
	running, answered int
}

// Reserve sets aside the price of a call, so that calls in flight stay under the cap too.
// They may cost less than was set aside, so the cap is reached only when none is left.
func (m *meter) Reserve(estimatedTokens int) (func(model.Usage, bool), error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for m.caps.Cost > 0 && (m.tooManyUnknown() || m.cost+m.likelyCost(estimatedTokens) > m.caps.Cost) {
		if m.inFlight == 0 {
			return nil, StopError(fmt.Sprintf("the cost cap of %g was reached", m.caps.Cost))
		}
		m.settled.Wait()
	}
	if m.caps.Calls > 0 && m.calls >= m.caps.Calls {
		return nil, StopError(fmt.Sprintf("the cap of %d calls was reached", m.caps.Calls))
	}
	reserved := m.likelyCost(estimatedTokens)
	m.calls++
	m.inFlight++
	m.running++
	m.cost += reserved
	return func(used model.Usage, answered bool) { m.settle(reserved, used, answered) }, nil
}

// tooManyUnknown keeps the calls in flight to one more than have been answered. Only replies show how long a model
// reasons, so many calls that started on a guess could cost many times the cap.
func (m *meter) tooManyUnknown() bool { return m.prices != nil && m.running > m.answered }

func (m *meter) likelyCost(estimatedTokens int) float64 {
	if m.highest > 0 || m.prices == nil {
		return m.highest
	}
	return m.prices.Cost(model.Usage{Input: estimatedTokens, Output: guessedOutputTokens})
}

func (m *meter) settle(reserved float64, used model.Usage, answered bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.inFlight--
	m.running--
	if answered || used.Input > 0 {
		m.answered++
	}
	m.settled.Broadcast()
	if m.prices == nil || answered && used == (model.Usage{}) {
		return // with no count of tokens, the estimate stands
	}
	m.cost += m.prices.Cost(used) - reserved
	m.highest = max(m.highest, m.prices.Cost(used))
}
