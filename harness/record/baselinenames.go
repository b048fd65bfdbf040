package record

import (
	"slices"

	"github.com/skilldrill/skilldrill/skills"
)

// NamedAs returns the baseline with the run's names for its skills. A skill is "pdf" on its own and "docs:pdf" as
// one of several plugins, and its cases must pair either way. It is safe on a nil baseline.
func (b *Baseline) NamedAs(run *Run) *Baseline {
	if b == nil {
		return nil
	}
	renamed, names := *b, map[string]string{}
	renamed.Skills = slices.Clone(b.Skills)
	was, is := byShortName(b.Listings()), byShortName(run.Listings())
	for i, before := range b.Skills {
		if now, found := successorOf(before.Listing, was[before.ShortName()], is[before.ShortName()]); found {
			names[before.Name], renamed.Skills[i].Name, renamed.Skills[i].Prefix = now.Name, now.Name, now.Prefix
		}
	}
	if len(names) == 0 {
		return b
	}
	rename := func(written []string) []string {
		written = slices.Clone(written)
		for i, name := range written {
			if now, found := names[name]; found {
				written[i] = now
			}
		}
		slices.Sort(written)
		return written
	}
	renamed.Neutral, renamed.Cases = rename(b.Neutral), slices.Clone(b.Cases)
	for i := range renamed.Cases {
		c := &renamed.Cases[i]
		c.Expect, c.Not, c.Neutral = rename(c.Expect), rename(c.Not), rename(c.Neutral)
		if c.Task == nil {
			c.Answers = renameAnswers(c.Answers, rename)
		}
	}
	return &renamed
}

func byShortName(listings []skills.Listing) map[string][]skills.Listing {
	grouped := map[string][]skills.Listing{}
	for _, listing := range listings {
		grouped[listing.ShortName()] = append(grouped[listing.ShortName()], listing)
	}
	return grouped
}

// successorOf finds the one skill that has gained or lost a prefix, given those that had and have its short name.
// Where there are several, the description tells.
func successorOf(before skills.Listing, had, have []skills.Listing) (now skills.Listing, found bool) {
	has := func(all []skills.Listing, name string) bool {
		return slices.ContainsFunc(all, func(l skills.Listing) bool { return l.Name == name })
	}
	if has(have, before.Name) {
		return now, false
	}
	listings := slices.DeleteFunc(slices.Clone(have), func(l skills.Listing) bool {
		return l.ShortName() != before.Name && l.Name != before.ShortName() || has(had, l.Name)
	})
	if len(listings) > 1 || len(had) > 1 {
		listings = slices.DeleteFunc(listings, func(l skills.Listing) bool { return l.Description != before.Description })
	}
	if len(listings) != 1 {
		return now, false
	}
	return listings[0], true
}

func renameAnswers(byModel map[string][]Answer, rename func([]string) []string) map[string][]Answer {
	renamed := make(map[string][]Answer, len(byModel))
	for model, answers := range byModel {
		for _, answer := range answers {
			answer.Fired = rename(answer.Fired) // a comparison scores the choice afresh
			renamed[model] = append(renamed[model], answer)
		}
	}
	return renamed
}
