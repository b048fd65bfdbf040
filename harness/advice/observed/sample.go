package observed

import (
	"cmp"
	"crypto/sha256"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/skilldrill/skilldrill/harness/advice/casefile"
)

// candidate is a request that may become a case. Its rank is a hash of its text and the seed, so the sample
// depends neither on the order of the logs nor on how often a request was repeated.
type candidate struct {
	casefile.Case
	rank string
	seen int
}

// pool keeps one skill's candidates of the lowest ranks.
type pool struct {
	byRank map[string]*candidate
	bar    string // no rank above it is kept; empty until the pool first fills
}

func (im *importer) offer(c casefile.Case) {
	p := im.pools[c.Expect[0]]
	if p == nil {
		p = &pool{byRank: map[string]*candidate{}}
		im.pools[c.Expect[0]] = p
	}
	sum := sha256.Sum256([]byte(strconv.FormatUint(im.Seed, 10) + c.Fingerprint()))
	rank := string(sum[:8])
	if known := p.byRank[rank]; known != nil {
		known.seen++
		im.result.LeftOut[Duplicate]++
	} else if p.bar == "" || rank < p.bar {
		p.byRank[rank] = &candidate{Case: c, rank: rank, seen: 1}
	}
	// There is room to spare, since many will turn out to be near-duplicates.
	if room := 10*min(im.PerSkill, im.Max) + 100; len(p.byRank) >= 2*room {
		p.bar = p.sorted()[room-1].rank
		maps.DeleteFunc(p.byRank, func(rank string, _ *candidate) bool { return rank > p.bar })
	}
}

func (p *pool) sorted() []*candidate {
	return slices.SortedFunc(maps.Values(p.byRank), func(a, b *candidate) int { return cmp.Compare(a.rank, b.rank) })
}

// choose takes a case from each skill in turn, so that a rare skill gets as many as a busy one.
// A case that an earlier import wrote keeps its place in the sample, so the same logs add nothing twice.
func (im *importer) choose(file *casefile.File) {
	names, queues := slices.Sorted(maps.Keys(im.pools)), map[string][]*candidate{}
	for _, name := range names {
		queues[name] = im.pools[name].sorted()
	}
	for round, taken := 0, 0; round < min(im.PerSkill, im.Max); round++ {
		for _, name := range names {
			for len(queues[name]) > 0 && taken < im.Max {
				next := queues[name][0]
				if queues[name] = queues[name][1:]; im.take(file, next) {
					taken++
					break
				}
			}
		}
	}
}

// take reports whether the candidate has a place in the sample.
func (im *importer) take(file *casefile.File, next *candidate) bool {
	for _, name := range slices.Sorted(maps.Keys(im.pools)) {
		if rival := im.pools[name].byRank[next.rank]; rival != nil && name != next.Expect[0] {
			if rival.seen > next.seen {
				im.result.LeftOut[Duplicate]++
				return false
			}
			next.Note += "; also seen with " + name
		}
	}
	c := im.masked(next.Case)
	switch {
	case file.Add(c) == casefile.Added:
		im.result.Added[strings.Join(c.Expect, " + ")]++
	case file.Wrote(c):
		im.result.LeftOut[Imported]++
	default:
		im.result.LeftOut[Duplicate]++
		return false
	}
	return true
}

func (im *importer) masked(c casefile.Case) casefile.Case {
	const mostRunes = 600 // of an earlier turn
	c.Input, c.Note, c.History = im.masker.Personal(c.Input), im.masker.Personal(c.Note), slices.Clone(c.History)
	for i := range c.History {
		text := []rune(im.masker.Personal(c.History[i].Content))
		if len(text) > mostRunes {
			text = append(text[:mostRunes], '…')
		}
		c.History[i].Content = string(text)
	}
	return c
}
