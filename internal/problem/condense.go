package problem

import (
	"fmt"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/internal/group"
	"github.com/skilldrill/skilldrill/internal/lazy"
	"github.com/skilldrill/skilldrill/internal/phrase"
)

// mostAlike is how many problems that differ in their particulars are still said one by one.
const mostAlike = 3

var (
	quoted = lazy.Regexp(`"(?:[^"\\]|\\.)*"`)
	// particulars are what differs between two messages of one kind: quoted names, paths and numbers.
	particulars = lazy.Regexp(quoted().String() + `|\S*[/\\]\S*|\d+`)
)

// Condensed says a problem that repeats once, at its first place and with a count. It sorts as Err does.
func (l List) Condensed() (condensed List) {
	kindOf := func(one Problem) string { return particulars().ReplaceAllString(one.Message, "") }
	sorted, counts := Of(l.Err()), map[string]int{}
	for _, one := range sorted {
		counts[kindOf(one)]++
	}
	for _, alike := range group.By(sorted, func(one Problem) string {
		if kind := kindOf(one); counts[kind] > mostAlike {
			return kind
		}
		return one.Message
	}) {
		alike[0].Message += AndMore(len(alike) - 1)
		condensed = append(condensed, alike[0])
	}
	return condensed
}

// Folded is Condensed for the rows of one file, which tend to share a mistake. It names a few of the wrong values.
// Problems are alike when their messages agree up to the first quoted value.
func (l List) Folded() (folded List) {
	const mostValues = 6
	opening := func(one Problem) string { return quoted().Split(one.Message, 2)[0] }
	for _, alike := range group.By(l, opening) {
		var values []string
		for _, one := range alike {
			value := phrase.Shorten(quoted().FindString(one.Message), 60)
			if len(values) < mostValues && !slices.Contains(values, value) {
				values = append(values, value)
			}
		}
		more := AndMore(len(alike) - 1)
		if len(values) > 1 {
			more = fmt.Sprintf(" (and %d more like it, such as %s)", len(alike)-1, strings.Join(values[1:], ", "))
		}
		alike[0].Message += more
		folded = append(folded, alike[0])
	}
	return folded
}

// AndMore ends a message that stands for some others too.
func AndMore(others int) string {
	if others == 0 {
		return ""
	}
	return fmt.Sprintf(" (and %d more like it)", others)
}
