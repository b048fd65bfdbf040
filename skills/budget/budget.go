// Package budget fits a list of skills into the room that an agent host gives it.
package budget

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/skilldrill/skilldrill/internal/problem"
)

// Budget is the room for a list. Its zero value has no limit. Records store it whole, so a later change to a preset alters no old run.
type Budget struct {
	Characters  int      `json:"characters,omitempty"`             // of the whole list
	Description int      `json:"description_characters,omitempty"` // of any one description
	Markup      int      `json:"markup_characters,omitempty"`      // what an entry costs beyond its name and description
	Overflow    Overflow `json:"overflow,omitempty"`
}

// Overflow is what a host does with a list that is too long.
type Overflow string

// The first two hide skills only when the names alone do not fit.
const (
	Shorten   Overflow = "shorten"    // the longest descriptions lose their ends
	KeepNames Overflow = "keep_names" // descriptions that do not fit are dropped whole
	Hide      Overflow = "hide"       // the list ends at the first skill that does not fit
)

// UnmarshalText accepts the names of the overflows.
func (o *Overflow) UnmarshalText(text []byte) error {
	if *o = Overflow(text); !slices.Contains([]Overflow{Shorten, KeepNames, Hide}, *o) {
		return fmt.Errorf("%q is not an overflow; use shorten, keep_names or hide", text)
	}
	return nil
}

// Preset names a host's budget. docs/offering.md gives the source of each figure.
type Preset string

// The presets.
const (
	ClaudeCode Preset = "claude-code"
	Codex      Preset = "codex"
	Copilot    Preset = "copilot"
	None       Preset = "none"
)

// Presets lists the hosts, without None.
func Presets() []Preset { return []Preset{ClaudeCode, Codex, Copilot} }

// plainMarkup is that of "- name: description\n".
const plainMarkup = 5

// Budget is the host's budget for a context of so many tokens, or its usual one for 0.
func (p Preset) Budget(contextTokens int) Budget {
	const charactersInAToken, usual = 4, 8000
	share := func(percent int) int { return cmp.Or(contextTokens*charactersInAToken*percent/100, usual) }
	switch p {
	case ClaudeCode:
		return Budget{Characters: share(1), Description: 1536, Markup: plainMarkup, Overflow: KeepNames}
	case Codex:
		return Budget{Characters: share(2), Description: 1024, Markup: 60, Overflow: Shorten}
	case Copilot:
		return Budget{Characters: 15000, Markup: 100, Overflow: Hide}
	default:
		return Budget{}
	}
}

// Plain hides the skills past so many characters.
func Plain(characters int) Budget {
	return Budget{Characters: characters, Markup: plainMarkup, Overflow: Hide}
}

// Parse reads a preset's name, or the characters of a Plain budget.
func Parse(text string, contextTokens int) (Budget, error) {
	if characters, err := strconv.Atoi(text); err == nil && characters > 0 {
		return Plain(characters), nil
	}
	var names []string
	for _, preset := range append(Presets(), None) {
		if names = append(names, string(preset)); text == string(preset) {
			return preset.Budget(contextTokens), nil
		}
	}
	return Budget{}, fmt.Errorf("%q is neither a number of characters above zero nor a preset%s", text, problem.Suggest(text, names))
}

func (b Budget) String() string {
	var parts []string
	if b.Characters > 0 {
		parts = append(parts, fmt.Sprintf("%d characters, %d of markup a skill, overflow %s", b.Characters, b.Markup, cmp.Or(b.Overflow, Hide)))
	}
	if b.Description > 0 {
		parts = append(parts, fmt.Sprintf("%d characters a description", b.Description))
	}
	return cmp.Or(strings.Join(parts, ", "), string(None))
}
