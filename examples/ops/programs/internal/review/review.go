// Package review holds what the code review skills pass to each other.
package review

import (
	"slices"

	"github.com/skilldrill/skilldrill/examples/ops/programs/internal/diff"
)

// Severity says how much a finding matters.
type Severity string

// The severities, worst first.
const (
	Critical Severity = "critical"
	High     Severity = "high"
	Medium   Severity = "medium"
	Low      Severity = "low"
)

// Rank is lower for a worse severity.
func (s Severity) Rank() int { return slices.Index([]Severity{Critical, High, Medium, Low}, s) }

// Finding is one fault on one added line.
type Finding struct {
	diff.Place
	Severity Severity `json:"severity"`
	Rule     string   `json:"rule"`
	Message  string   `json:"message"`
}
