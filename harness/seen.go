package harness

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/target"
	"github.com/skilldrill/skilldrill/internal/phrase"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/skills"
)

// seenCases warns of the routing cases whose inputs stand among a skill's examples. It is empty
// when no model of the run is given examples: a language model is not.
func seenCases(run *record.Run) problem.List {
	learns := func(d target.Definition) bool { return d.Sees("examples") }
	if !slices.ContainsFunc(run.Models, learns) {
		return nil
	}
	shared := skillsByExample(run.Listings())
	var first *golden.Case
	var owner string
	count := 0
	for i := range run.Cases {
		c, examples := &run.Cases[i], shared
		if own := c.Request().Skills; len(own) > 0 {
			examples = skillsByExample(own)
		}
		if !c.Routes() || len(examples) == 0 {
			continue
		}
		if skill, seen := examples[bareText(c.Input)]; seen {
			if count++; first == nil {
				first, owner = c, skill
			}
		}
	}
	var warnings problem.List
	if first != nil {
		warnings.Addf(first.Source, "the skills' examples hold the input of %s, such as %.60q (in %s); a router that learns from examples does better on those than on new requests",
			phrase.Plural(count, "case"), first.Input, owner)
	}
	return warnings
}

func notesOnSeenCases(run *record.Run) (notes []string) {
	for _, warning := range seenCases(run) {
		notes = append(notes, "Seen before: "+warning.Message+".")
	}
	return notes
}

func skillsByExample(listings []skills.Listing) map[string]string {
	owners := map[string]string{}
	for _, listing := range route.Offered(listings) {
		for _, example := range listing.Examples {
			owners[bareText(example)] = listing.Name
		}
	}
	delete(owners, "")
	return owners
}

// bareText leaves out case, spacing and punctuation.
func bareText(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.IsPunct(r) {
			return -1
		}
		return r
	}, cases.Fold().String(norm.NFKC.String(text)))
}
