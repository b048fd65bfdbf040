package golden

import (
	"cmp"
	"crypto/sha256"
	"encoding/base32"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/skilldrill/skilldrill/internal/group"
	"github.com/skilldrill/skilldrill/internal/lazy"
)

// Baselines pair cases by id, so any change to how ids are derived orphans every stored baseline.
const (
	idLength       = 10 // 50 bits
	labelTagLength = 4
)

var derivedID = lazy.Regexp(fmt.Sprintf(`^[a-z2-7]{%d}(-[a-z0-9]{1,%d})*$`, idLength, labelTagLength))

// LooksDerived reports whether an id has the form of those that nobody wrote, which tell a reader nothing.
func LooksDerived(id string) bool { return derivedID().MatchString(id) }

// claimID reserves the id that a case was given, if any.
func (l *loader) claimID(c *Case) {
	if c.ID == "" {
		return
	}
	if first, taken := l.explicitIDs[c.ID]; taken {
		l.problems.Addf(c.Source, "id %q is also used at %s", c.ID, first)
		return
	}
	l.explicitIDs[c.ID] = c.Source
}

// add keeps a valid case. The owner is the skill of a per-skill file, where one prompt rightly
// appears under several skills. Labels stay out of the id, so that relabelling keeps it.
func (l *loader) add(c Case, owner string) {
	if l.tooMany = len(l.Cases) >= mostCases; l.tooMany {
		return
	}
	if c.requestBytes() > longestRequest {
		l.problems.Addf(c.Source, "the case's input, history and skills are over the limit of %d MiB", longestRequest>>20)
		return
	}
	plain := l.labels.withoutPrefixes(c)
	c.StoredTerms = plain.Terms()
	if c.ID == "" {
		asked := l.labels.short(owner) + "\x00" + wording(c.Input)
		if c.Context != nil {
			asked += "\x00" + plain.setting()
		}
		c.ID = digest(asked, idLength)
		l.unnamed = append(l.unnamed, len(l.Cases))
	}
	l.Cases = append(l.Cases, c)
}

// wording drops what editors change unasked: how text is wrapped, and how accents are encoded.
func wording(input string) string {
	return strings.Join(strings.Fields(norm.NFC.String(input)), " ")
}

// separateIDs makes derived ids unique, by what the cases hold and never by their order.
func (l *loader) separateIDs() {
	for _, alike := range group.By(l.unnamed, func(index int) string { return l.Cases[index].ID }) {
		if _, taken := l.explicitIDs[l.Cases[alike[0]].ID]; taken || len(alike) > 1 {
			l.tellApart(alike)
		}
	}
}

// tellApart gives cases of one input a tag of their labels where those differ, then a number.
func (l *loader) tellApart(indexes []int) {
	type twin struct {
		*Case
		labels, rest string
	}
	twins := make([]twin, len(indexes))
	for i, index := range indexes {
		c := &l.Cases[index]
		plain := l.labels.withoutPrefixes(*c)
		twins[i] = twin{c, fmt.Sprintf("%q%q", plain.Expect, plain.Not) + plain.demands(), fmt.Sprintf("%q%q%t%v", c.Input, c.Tags, c.Critical, c.Pass)}
		if c.Task != nil {
			twins[i].labels = c.Task.Hash
		}
	}
	slices.SortStableFunc(twins, func(a, b twin) int {
		return cmp.Or(strings.Compare(a.labels, b.labels), strings.Compare(a.rest, b.rest))
	})
	labelsDiffer := twins[0].labels != twins[len(twins)-1].labels
	uses := map[string]int{}
	for _, t := range twins {
		stem := t.ID
		if labelsDiffer {
			stem += "-" + digest(t.labels, labelTagLength)
		}
		for taken := true; taken; _, taken = l.explicitIDs[t.ID] {
			if uses[stem]++; uses[stem] == 1 {
				t.ID = stem
			} else {
				t.ID = fmt.Sprintf("%s-%d", stem, uses[stem])
			}
		}
	}
}

// digest is in base 32, as a spreadsheet would take some hexadecimal ids for numbers.
func digest(text string, length int) string {
	sum := sha256.Sum256([]byte(text))
	var encoded [16]byte
	base32.StdEncoding.Encode(encoded[:], sum[:10])
	return strings.ToLower(string(encoded[:length]))
}
