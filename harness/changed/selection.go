package changed

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine/route/lexical"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/internal/hash"
	"github.com/skilldrill/skilldrill/skills"
)

const (
	// nearest is how many look-alikes count as a skill's neighbours.
	nearest = 2
	// A sample has a fifth of each other skill's requests, and at least two. Of the cases that forbid it, it has a tenth.
	positiveShare, fewestPositives = 5, 2
	negativeShare, fewestNegatives = 10, 1
	fewestOfNoSkill                = 20
	// A changed skill that takes sampled requests from so many others may be taking them from any.
	greedyFrom = 3
)

// reachedBy returns a test for the routing cases that an edit to these skills is most likely to move:
// those that name one, that expect a look-alike, or that read most like one. Cases with a gate of
// their own are among them, since a sample cannot stand for those.
func reachedBy(changed []string, run, before *record.Run) func(*golden.Case) bool {
	if len(changed) == 0 {
		return func(*golden.Case) bool { return false }
	}
	isChanged := setOf(changed)
	neighbours := map[string]bool{}
	var leadWithChanged []func(request string) bool
	for _, side := range []*record.Run{run, before} {
		// A changed skill that is hidden may be one that a host offers all the same.
		listings := slices.DeleteFunc(side.Listings(), func(l skills.Listing) bool { return l.Hidden && !isChanged[l.Name] })
		if len(listings) == 0 {
			continue
		}
		index := lexical.Train(listings)
		leadWithChanged = append(leadWithChanged, index.LeadsWith(func(skill string) bool { return isChanged[skill] }))
		for _, listing := range listings {
			if isChanged[listing.Name] {
				for _, match := range closest(index, listing.Name+" "+listing.Description, nearest+1) {
					neighbours[match.Skill] = true
				}
			}
		}
	}
	return func(c *golden.Case) bool {
		readsLikeOne := func(leadsWithChanged func(string) bool) bool { return leadsWithChanged(c.Input) }
		return c.Critical || c.Pass != nil || anyIn(isChanged, c.Named()) || anyIn(isChanged, c.Borrowed) ||
			anyIn(neighbours, c.Expect) || slices.ContainsFunc(leadWithChanged, readsLikeOne)
	}
}

// closest returns the best matches that share anything with the text.
func closest(index *lexical.Index, text string, limit int) []lexical.Match {
	matches, _ := index.Rank(text, limit)
	return slices.DeleteFunc(matches, func(m lexical.Match) bool { return m.Score <= 0 })
}

// groupOf names the cases that are sampled, and widened to, together: those with the same labels.
func groupOf(c *golden.Case) string {
	if len(c.Expect) > 0 {
		return c.Expected()
	}
	return "not " + strings.Join(c.Not, " or ")
}

// sample draws from every group of the unasked routing cases, since an edited description can take any skill's
// requests. It returns sorted ids. The draw follows from the skills, so shards agree on it, and each edit gets another.
func sample(run *record.Run) (ids []string) {
	seed := hash.Of(run.Listings())
	groups := map[string][]*golden.Case{}
	order := map[*golden.Case]uint64{}
	for i := range run.Unasked {
		if c := &run.Unasked[i]; c.Routes() {
			groups[groupOf(c)] = append(groups[groupOf(c)], c)
			sum := sha256.Sum256([]byte(seed + c.ID))
			order[c] = binary.BigEndian.Uint64(sum[:])
		}
	}
	for _, group := range groups {
		size := max(len(group)/positiveShare, fewestPositives)
		if group[0].ExpectsNothing() {
			size = max(size, fewestOfNoSkill)
		} else if len(group[0].Expect) == 0 {
			size = max(len(group)/negativeShare, fewestNegatives)
		}
		slices.SortFunc(group, func(a, b *golden.Case) int { return cmp.Compare(order[a], order[b]) })
		for _, c := range group[:min(size, len(group))] {
			ids = append(ids, c.ID)
		}
	}
	slices.Sort(ids)
	return ids
}

func setOf(names []string) map[string]bool {
	set := make(map[string]bool, len(names))
	for _, name := range names {
		set[name] = true
	}
	return set
}

func anyIn(set map[string]bool, names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return set[name] })
}
