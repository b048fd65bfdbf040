package schema

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/internal/jsonvalue"
)

// The steps of a Difference's path that stand for more than one place.
const (
	AnyItem    = "[]"
	OtherField = "*" // any field that is not among Difference.Named
)

// mostVisits bounds how often shared definitions are spelt out at each place that uses them.
const mostVisits = 5000

// Difference is one way in which a schema has changed.
type Difference struct {
	Path     []string
	What     string
	Breaking bool
	// WhenAbsent is set when it concerns those who leave the field out, rather than those who give it.
	WhenAbsent bool
	// Named holds, for the position of each OtherField in Path, the fields that it does not stand for.
	Named map[int][]string
}

// CompareInputs lists how an input schema has changed. A difference is breaking unless the new schema
// provably accepts what the old one did. Callers are taken to give only the fields that Prune keeps.
func CompareInputs(before, after json.RawMessage) []Difference { return compare(before, after, true) }

// CompareOutputs lists how an output schema has changed. A difference is breaking unless the new
// schema provably promises what the old one did. Readers are taken to ignore fields that are new.
func CompareOutputs(before, after json.RawMessage) []Difference { return compare(before, after, false) }

type comparison struct {
	input         bool
	before, after *shapeReader
	found         []Difference
	open, done    map[string]place // pairs of shapes, and where they were met
	recurrences   []recurrence
	visits        int
}

// place is where in a value the comparison is.
type place struct {
	path  []string
	named map[int][]string
}

func (p place) in(step string) place { return place{append(slices.Clip(p.path), step), p.named} }

// recurrence is a place that has the same pair of shapes as another, as in a recursive schema.
type recurrence struct{ at, of place }

func compare(before, after json.RawMessage, input bool) []Difference {
	c := &comparison{input: input, open: map[string]place{}, done: map[string]place{}}
	var was, now Shape
	c.before, was = readForComparison(before)
	c.after, now = readForComparison(after)
	c.shapes(place{}, was, now)
	c.resolveRecurrences()
	order := func(a, b Difference) int {
		return cmp.Or(slices.Compare(a.Path, b.Path), strings.Compare(a.What, b.What))
	}
	slices.SortStableFunc(c.found, order)
	return slices.CompactFunc(c.found, func(a, b Difference) bool { return order(a, b) == 0 && a.Breaking == b.Breaking })
}

// readForComparison takes no schema for one that accepts anything.
func readForComparison(raw json.RawMessage) (*shapeReader, Shape) {
	root, err := jsonvalue.Decode(raw)
	if err != nil || root == nil {
		root = map[string]any{}
	}
	return &shapeReader{root: root}, readSubschemas(root).shape
}

func (c *comparison) note(at place, breaking bool, format string, args ...any) *Difference {
	c.found = append(c.found, Difference{Path: at.path, Named: at.named, What: fmt.Sprintf(format, args...), Breaking: breaking})
	return &c.found[len(c.found)-1]
}

// tighter notes that fewer values are valid, and looser that more are.
func (c *comparison) tighter(at place, format string, args ...any) {
	c.note(at, c.input, format, args...)
}

func (c *comparison) looser(at place, format string, args ...any) {
	c.note(at, !c.input, format, args...)
}

func (c *comparison) shapes(at place, was, now Shape) {
	if len(was.certain)+len(now.certain) == 0 {
		return
	}
	pair := fmt.Sprintf("%q %q %q %q", pointers(was.certain), pointers(was.possible), pointers(now.certain), pointers(now.possible))
	first, met := c.open[pair]
	if c.visits++; !met && c.visits > mostVisits {
		first, met = c.done[pair]
	}
	if met {
		c.recurrences = append(c.recurrences, recurrence{at, first})
		return
	}
	c.open[pair], c.done[pair] = at, at
	defer delete(c.open, pair)

	c.unproven(at, was, now)
	c.values(at, was, now)
	shared := was.types() & now.types()
	c.limits(at, was, now, shared)
	if shared&objectType != 0 {
		c.fields(at, was, now)
	}
	if shared&arrayType != 0 {
		c.items(at, was, now)
	}
}

func (c *comparison) items(at place, was, now Shape) {
	longest := 0
	for _, sub := range slices.Concat(was.certain, now.certain) {
		longest = max(longest, len(sub.prefix))
	}
	for position := range longest + 1 {
		c.shapes(at.in(AnyItem), was.item(position), now.item(position))
	}
}

// resolveRecurrences repeats the breaking changes. One recurrence may be what makes another's original breaking.
func (c *comparison) resolveRecurrences() {
	for left := -1; left != len(c.recurrences); {
		left = len(c.recurrences)
		c.recurrences = slices.DeleteFunc(c.recurrences, func(e recurrence) bool {
			broken := slices.ContainsFunc(c.found, func(d Difference) bool {
				return d.Breaking && len(d.Path) >= len(e.of.path) && slices.Equal(d.Path[:len(e.of.path)], e.of.path)
			})
			if broken {
				c.note(e.at, true, "repeats a definition that has a breaking change")
			}
			return broken
		})
	}
}

func pointers(subs []*subschema) []string {
	found := make([]string, len(subs))
	for i, sub := range subs {
		found[i] = sub.pointer
	}
	return found
}

func (s *subschema) keywords() map[string]any {
	keywords, _ := s.written.(map[string]any)
	return keywords
}

// stated returns a keyword's values in all the parts that always apply.
func (s Shape) stated(keyword string) (values []any) {
	for _, sub := range s.certain {
		if value, ok := sub.keywords()[keyword]; ok {
			values = append(values, value)
		}
	}
	return values
}

func encoded(values []any) []string {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = string(jsonvalue.Encode(value))
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}

func without(all, unwanted []string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(one string) bool { return slices.Contains(unwanted, one) })
}
