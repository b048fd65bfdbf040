// Package budget fits a list of skills into the room that an agent host gives it.
package budget

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/skills/hosts"
)

// Budget is the room for a list. Its zero value has no limit.
// Records store it whole, so a later change to a preset alters no old run. hosts.List explains the figures.
type Budget struct {
	Characters  int            `json:"characters,omitempty"`             // of the whole list; bytes with InBytes
	Description int            `json:"description_characters,omitempty"` // of any one description
	Markup      int            `json:"markup_characters,omitempty"`
	Overflow    hosts.Overflow `json:"overflow,omitempty"`

	Host      hosts.Name `json:"host,omitempty"` // whose view of the skills is listed
	InBytes   bool       `json:"in_bytes,omitempty"`
	BuiltIn   int        `json:"built_in_characters,omitempty"`
	BareNames int        `json:"bare_name_characters,omitempty"`
	NamesOnly bool       `json:"names_only,omitempty"`
}

// None is the preset with no limit and no host.
const None = "none"

// NamesSuffix ends the second preset of a host that by default lists names alone, as in codex-names.
const NamesSuffix = "-names"

// Presets lists the names that Parse accepts.
func Presets() (names []string) {
	for _, host := range hosts.All() {
		names = append(names, string(host.Name))
		if host.List.NamesByDefault {
			names = append(names, string(host.Name)+NamesSuffix)
		}
	}
	return append(names, None)
}

// Choices says what Parse accepts, for a flag's help.
func Choices() string { return strings.Join(Presets(), ", ") + ", or characters" }

// Of returns a host's budget for a context of so many tokens, or its usual one for 0.
func Of(host hosts.Host, contextTokens int) Budget {
	list := host.List
	return Budget{
		Host: host.Name, Characters: list.SizeFor(contextTokens), InBytes: list.InBytes, BuiltIn: list.BuiltIn,
		Description: list.Description, Markup: list.Markup, Overflow: list.Overflow, BareNames: list.BareNames,
	}
}

// Plain hides the skills past so many characters.
func Plain(characters int) Budget {
	const markup = len("- : \n")
	return Budget{Characters: characters, Markup: markup, Overflow: hosts.Hide}
}

// Parse reads a preset's name, or the characters of a Plain budget.
func Parse(text string, contextTokens int) (Budget, error) {
	if characters, err := strconv.Atoi(text); err == nil && characters > 0 {
		return Plain(characters), nil
	}
	if text == None {
		return Budget{}, nil
	}
	name, namesOnly := strings.CutSuffix(text, NamesSuffix)
	host, known := hosts.Find(hosts.Name(name))
	if !known || namesOnly && !host.List.NamesByDefault {
		return Budget{}, fmt.Errorf("%q is neither a number of characters above zero nor a preset%s",
			text, problem.Suggest(text, Presets()))
	}
	budget := Of(host, contextTokens)
	budget.NamesOnly = namesOnly
	return budget, nil
}

// Unit is what the size of the list is counted in.
func (b Budget) Unit() string {
	if b.InBytes {
		return "bytes"
	}
	return "characters"
}

// String names every figure, since a comparison finds a changed budget by it.
func (b Budget) String() string {
	var parts []string
	add := func(applies bool, format string, args ...any) {
		if applies {
			parts = append(parts, fmt.Sprintf(format, args...))
		}
	}
	add(b.Characters > 0, "%d %s, %d of markup a skill, overflow %s",
		b.Characters, b.Unit(), b.Markup, cmp.Or(b.Overflow, hosts.Hide))
	add(b.BuiltIn > 0, "%d taken by the host's own skills", b.BuiltIn)
	add(b.BareNames > 0, "%d more for bare names", b.BareNames)
	add(b.Description > 0, "%d characters a description", b.Description)
	add(b.NamesOnly, "names only")
	add(b.Host != "", "as %s sees the skills", b.Host)
	return cmp.Or(strings.Join(parts, ", "), None)
}
