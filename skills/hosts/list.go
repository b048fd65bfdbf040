package hosts

import (
	"fmt"
	"slices"
)

// List is the room that a host gives its list of skills. Its zero value has no limit.
type List struct {
	Size    int  // as measured on the host's usual model
	InBytes bool // the sizes are bytes of UTF-8, not characters
	// ContextPercent is the list's share of a context whose size is known, up to Largest if that is set.
	ContextPercent, Largest int
	BuiltIn                 int // the part of the size that the host's own skills take
	Description             int // the characters at which any one description is cut
	Markup                  int // what an entry costs beyond its name and description
	Overflow                Overflow
	BareNames               int // further room, for the names of the skills that did not fit
	// NamesByDefault is true of a host that leaves every description out unless the user changes a setting.
	NamesByDefault bool
}

// SizeFor returns the size for a context of so many tokens, or the usual size for 0.
func (l List) SizeFor(contextTokens int) int {
	const unitsInAToken = 4
	if contextTokens == 0 || l.ContextPercent == 0 {
		return l.Size
	}
	size := max(contextTokens*unitsInAToken*l.ContextPercent/100, 1) // 0 would mean no limit
	if l.Largest > 0 {
		return min(size, l.Largest)
	}
	return size
}

// Overflow is what a host does with a list that is too long.
type Overflow string

// The first two hide skills only when the names alone do not fit.
const (
	Shorten   Overflow = "shorten"    // the longest descriptions lose their ends
	KeepNames Overflow = "keep_names" // descriptions that do not fit are dropped whole
	EveryName Overflow = "every_name" // the same, but every name is listed even if the names do not fit
	Hide      Overflow = "hide"       // the list ends at the first skill that does not fit
)

// UnmarshalText accepts the names of the overflows.
func (o *Overflow) UnmarshalText(text []byte) error {
	if *o = Overflow(text); !slices.Contains([]Overflow{Shorten, KeepNames, EveryName, Hide}, *o) {
		return fmt.Errorf("%q is not an overflow; use shorten, keep_names, every_name or hide", text)
	}
	return nil
}
