package lexical

import "slices"

// LeadsWith returns a test of whether Rank puts one of some skills first for a request, with a score above 0.
// For a few skills in a large catalogue it is faster than ranking, since most requests can be ruled out.
func (x *Index) LeadsWith(isAmong func(skill string) bool) func(request string) bool {
	var among []int
	wanted := make([]bool, len(x.names))
	for skill, name := range x.names {
		if wanted[skill] = isAmong(name); wanted[skill] {
			among = append(among, skill)
		}
	}
	// This model gives the wanted skills their true scores, and the others only the part that rare terms add.
	const mostHolders = 64
	partial := *x.similarity
	partial.postings = slices.Clone(partial.postings)
	for id, holders := range partial.postings {
		if len(holders) > mostHolders {
			partial.postings[id] = nil
			for _, holder := range holders {
				if wanted[holder.at] {
					partial.postings[id] = append(partial.postings[id], holder)
				}
			}
		}
	}
	return func(request string) bool {
		// With examples, a skill's score depends on those of all the others.
		if len(among) == 0 || x.classifier == nil && x.rulesOut(request, among, &partial) {
			return false
		}
		matches, _ := x.Rank(request, 1)
		return matches[0].Score > 0 && isAmong(matches[0].Skill)
	}
}

// rulesOut reports whether some skill is so far ahead of these, even by a part of its score, that no priority or
// name can put one of them first.
func (x *Index) rulesOut(request string, skills []int, partial *model) bool {
	w := x.workspaces.Get().(*workspace)
	defer x.workspaces.Put(w)
	x.vocabulary.read(w, request)
	w.vector, _ = partial.vector(w.features, w.vector)
	w.similarities = zeroed(w.similarities, len(x.names))
	scores, rival := w.similarities, 0
	for _, e := range w.vector {
		for _, holder := range partial.postings[e.at] {
			if scores[holder.at] += product(holder.value, e.value); scores[holder.at] > scores[rival] {
				rival = int(holder.at)
			}
		}
	}
	named := x.naming.invoked(request)
	if x.confidence(rival, scores[rival], 0) < DefaultBar { // only then can a mention count
		named = append(named, x.naming.mentioned(request, rival, x.vocabulary)...)
	}
	return !slices.ContainsFunc(skills, func(skill int) bool {
		behind := scores[rival] - scores[skill]
		return behind <= 0 || behind <= nearTie && x.hasPriorities || slices.Contains(named, skill)
	})
}
