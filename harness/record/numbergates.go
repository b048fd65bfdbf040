package record

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/skilldrill/skilldrill/golden/grade"
)

// NumberGate is what the user set on the tokens, turns, seconds or cost of agent cases.
type NumberGate struct {
	AtMost  *Amount `json:"at_most,omitempty"`  // of the mean
	MaxRise *Rise   `json:"max_rise,omitempty"` // of the mean, against a baseline
}

// Amount is a number of zero or more.
type Amount float64

// Rise is a share that may be over 1. It is written as 50% or as 0.5.
type Rise float64

// MarshalText writes the amount as UnmarshalText reads it.
func (a Amount) MarshalText() ([]byte, error) { return fmt.Append(nil, float64(a)), nil }

// UnmarshalText refuses what no mean could be held to.
func (a *Amount) UnmarshalText(text []byte) error {
	value, err := strconv.ParseFloat(strings.TrimSpace(string(text)), 64)
	if err != nil || value < 0 || math.IsNaN(value) || math.IsInf(value, 0) {
		return fmt.Errorf("%q is not a number of 0 or more", text)
	}
	*a = Amount(value)
	return nil
}

// MarshalText writes the rise as a percentage.
func (r Rise) MarshalText() ([]byte, error) { return fmt.Appendf(nil, "%.12g%%", 100*float64(r)), nil }

// UnmarshalText refuses a bare number over 1, since 20 may well be meant as 20%.
func (r *Rise) UnmarshalText(text []byte) error {
	var amount Amount
	number, isPercent := strings.CutSuffix(strings.TrimSpace(string(text)), "%")
	if amount.UnmarshalText([]byte(number)) != nil || !isPercent && amount > 1 {
		return fmt.Errorf("%q is not a rise; write it as 20%% or 150%%", text)
	}
	if *r = Rise(amount); isPercent {
		*r /= 100
	}
	return nil
}

func (g Gates) numbers() map[string]*NumberGate {
	return map[string]*NumberGate{grade.Tokens: g.Tokens, grade.Turns: g.Turns, grade.Seconds: g.Seconds, grade.Cost: g.Cost}
}

// Number says how the gates hold one of the scores of what an agent case took. It is nil for any other score.
func (g Gates) Number(measure string) *grade.Number {
	set, known := g.numbers()[measure]
	if !known {
		return nil
	}
	number := grade.DefaultNumber(measure)
	if set != nil {
		number.AtMost = (*float64)(set.AtMost)
	}
	if set != nil && set.MaxRise != nil {
		number.Tolerance, number.Warns = (*float64)(set.MaxRise), false
	}
	return &number
}

// Apply returns the measures with the gates' ceilings and rises on their numbers.
func (g Gates) Apply(measures []grade.Measure) []grade.Measure {
	measures = slices.Clone(measures)
	for i := range measures {
		if number := g.Number(measures[i].Name); number != nil && measures[i].Number != nil {
			measures[i].Number = number
		}
	}
	return measures
}

// OnNumbers returns only the gates on what agent cases take.
func (g Gates) OnNumbers() Gates {
	return Gates{Tokens: g.Tokens, Turns: g.Turns, Seconds: g.Seconds, Cost: g.Cost}
}
