package draft

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness/advice/casefile"
	"github.com/skilldrill/skilldrill/skills"
)

// Kind is a sort of case. It is also the case's tag.
type Kind string

// The kinds.
const (
	Requests   Kind = "positive"
	NearMisses Kind = "near-miss"
	NoSkill    Kind = "no-skill"
)

// batch is one question to the writer. All the cases in its reply get the same label.
type batch struct {
	kind     Kind
	skill    *skills.Skill // that must fire, or nil
	other    *skills.Skill // that must not, or nil
	language string        // empty if unknown
	gap      string        // names the gap that it aims at, if any
	wanted   int           // in all
	count    int           // to ask for
	existing []string      // requests with this label
}

func nameOf(skill *skills.Skill) string {
	if skill == nil {
		return ""
	}
	return skill.Name
}

// plainKey names the question in the file of drafts, so that it is not asked again when a person deletes its cases.
func (b batch) plainKey() string {
	return fmt.Sprintf("%s %q %q %q %d", b.kind, nameOf(b.skill), nameOf(b.other), b.language, b.wanted)
}

func (b batch) key() string { return b.plainKey() + b.gap }

func (b batch) caseFor(input string) casefile.Case {
	c := casefile.Case{Input: input, Tags: []string{string(b.kind)}}
	if b.language != "" {
		c.Tags = append(c.Tags, tagOf(b.language))
	}
	if b.skill != nil {
		c.Expect = []string{b.skill.Name}
	} else if b.kind == NoSkill {
		c.Expect = []string{skills.NoSkill}
	}
	if b.other != nil {
		c.Not = []string{b.other.Name}
	}
	return c
}

// wants is what the project should have, and what it has.
type wants struct {
	count     int
	languages []string
	cases     map[[2]string][]*golden.Case // by a skill that they expect and one that they forbid; either may be ""
}

func newWants(count int, languages []string, cases []golden.Case) wants {
	w := wants{count, languages, map[[2]string][]*golden.Case{}}
	for i := range cases {
		c := &cases[i]
		if !c.Routes() || c.OwnCatalogue() {
			continue
		}
		for _, expected := range append([]string{""}, c.Expect...) {
			for _, forbidden := range append([]string{""}, c.Not...) {
				// Drafted near misses come on top of a skill's requests, in whichever order they were written.
				if forbidden != "" || !slices.Contains(c.Tags, string(NearMisses)) {
					w.cases[[2]string{expected, forbidden}] = append(w.cases[[2]string{expected, forbidden}], c)
				}
			}
		}
	}
	return w
}

// inEachLanguage shares a batch out among the languages. Each asks only for what is missing, but at a gap the cases
// that exist have proved too weak, and do not count.
func (w wants) inEachLanguage(b batch) (batches []batch) {
	const fewestAtGap = 5 // as strength advises
	shares, label := len(w.languages), [2]string{nameOf(b.skill), nameOf(b.other)}
	switch b.kind {
	case NearMisses:
		shares *= 3
	case NoSkill:
		label[0] = skills.NoSkill
	case Requests:
	}
	b.wanted = (w.count + shares - 1) / shares
	for _, b.language = range w.languages {
		b.existing = nil
		for _, c := range w.cases[label] {
			if w.languageOf(c) == b.language {
				b.existing = append(b.existing, c.Input)
			}
		}
		if b.count = b.wanted; b.gap == "" {
			b.count -= len(b.existing)
		} else {
			b.count = max(b.count, (fewestAtGap+len(w.languages)-1)/len(w.languages))
		}
		batches = append(batches, b)
	}
	return batches
}

// languageOf takes a request that is too short to tell for one in the main language.
func (w wants) languageOf(c *golden.Case) string {
	if i := slices.IndexFunc(w.languages, func(l string) bool { return slices.Contains(c.Tags, tagOf(l)) }); i >= 0 {
		return w.languages[i]
	} else if w.languages[0] == "" {
		return ""
	}
	return cmp.Or(detect(c.Input), w.languages[0])
}
