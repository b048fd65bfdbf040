package problem

import (
	"fmt"
	"regexp"
)

// mostAlike is how many problems that differ in their particulars are still said one by one.
const mostAlike = 3

// particulars are what differs between two messages of one kind: quoted names, paths and numbers.
var particulars = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\S*[/\\]\S*|\d+`)

// Condensed says a problem that repeats once, at its first place and with a count. It sorts as Err does.
func (l List) Condensed() List {
	var sorted, condensed List
	sorted.Add(Position{}, l.Err())
	kinds, messages := map[string]int{}, map[string]int{}
	for _, one := range sorted {
		kinds[particulars.ReplaceAllString(one.Message, "")]++
		messages[one.Message]++
	}
	said := map[string]bool{}
	for _, one := range sorted {
		key, count := one.Message, messages[one.Message]
		if kind := particulars.ReplaceAllString(one.Message, ""); kinds[kind] > mostAlike {
			key, count = kind, kinds[kind]
		}
		if said[key] {
			continue
		}
		if said[key] = true; count > 1 {
			one.Message += fmt.Sprintf(" (and %d more like it)", count-1)
		}
		condensed = append(condensed, one)
	}
	return condensed
}
