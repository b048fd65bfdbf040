package golden

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/phrase"
	"github.com/skilldrill/skilldrill/internal/problem"
)

var quotedValue = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

// foldAlike says each kind of mistake once, at its first place and with a count.
// Mistakes are of one kind when their messages agree up to the end of the first quoted value, that value aside.
func foldAlike(problems problem.List) (folded problem.List) {
	type kind struct {
		count  int
		values []string
	}
	var kinds []*kind
	byWords := map[string]*kind{}
	for _, one := range problems {
		words, value := one.Message, ""
		if place := quotedValue.FindStringIndex(words); place != nil {
			words, value = words[:place[0]], phrase.Shorten(words[place[0]:place[1]], 60)
		}
		if byWords[words] == nil {
			byWords[words] = &kind{}
			kinds, folded = append(kinds, byWords[words]), append(folded, one)
		}
		const mostValues = 6
		k := byWords[words]
		if k.count++; len(k.values) < mostValues && !slices.Contains(k.values, value) {
			k.values = append(k.values, value)
		}
	}
	for i, k := range kinds {
		if len(k.values) > 1 {
			folded[i].Message += fmt.Sprintf(" (and %d more like it, such as %s)",
				k.count-1, strings.Join(k.values[1:], ", "))
		} else {
			folded[i].Message += andMore(k.count - 1)
		}
	}
	return folded
}

// foldingMistakes reads another tool's file, whose entries tend to share their mistakes.
func (l *loader) foldingMistakes(read func(*document.Node) error, root *document.Node) error {
	before := len(l.problems)
	err := read(root)
	l.problems = append(l.problems[:before], foldAlike(l.problems[before:])...)
	return err
}

func andMore(others int) string {
	if others == 0 {
		return ""
	}
	return fmt.Sprintf(" (and %d more like it)", others)
}
