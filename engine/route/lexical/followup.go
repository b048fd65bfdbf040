package lexical

import (
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/internal/lazy"
)

// These match a request's words, joined by spaces.
var (
	// pointsBack is the grammar of a request that leaves out what was said before.
	pointsBack = lazy.Regexp(
		`^(?:(?:ok|okay|good|great|thanks|now|and|but|then|please|can you|could you|do|try|it|that|the|好|的|那|么|请) )*` +
			`(?:same|again|once more|(?:what|how) about|(?:and|now|also) (?:for|in|on|at|to|from|into|with)` +
			`|同 样|一 样|再 来|再 查|再 试|换 成|改 成|换 到|改 到)(?: |$)` +
			`|^and (?:the )?\S+$| instead$|^(?:\S+ ){1,8}呢$`)

	// courtesy has the same grammar, but is about the speakers.
	courtesy = lazy.Regexp(
		`(?:^| )(?:(?:to|about|and) (?:you|yourself)|same here|(?:and|again) (?:thanks|thank you)|thanks again|bye|goodbye|[你您] 呢)$`)
)

// RankAfter ranks a request that follows the user's earlier ones, oldest first, and fires from a
// confidence of bar. A request that fits nothing and points back, as "the same, but for Shanghai"
// does, is ranked as the one before it.
func (x *Index) RankAfter(earlier []string, request string, limit int, bar float64) Ranking {
	ranking := x.rank(request, limit, bar)
	for _, previous := range slices.Backward(earlier) {
		if ranking.Fits || !PointsBack(request) {
			break
		}
		request = previous
		r := x.rank(request, limit, bar)
		steady := ranking.Steady.within(r.Steady)
		if r.Confidence > ranking.Confidence {
			ranking = r
		}
		ranking.Steady = steady
	}
	return ranking
}

// PointsBack reports whether a request leaves out what an earlier one said.
func PointsBack(request string) bool {
	words := strings.Join(splitWords(request), " ")
	return pointsBack().MatchString(words) && !courtesy().MatchString(words)
}
