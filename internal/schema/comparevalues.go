package schema

import (
	"math/big"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/internal/jsonvalue"
	"github.com/skilldrill/skilldrill/internal/phrase"
)

const mostListed = 5

// values compares type, enum and const.
func (c *comparison) values(at place, was, now Shape) {
	old, wasListed := was.listed()
	current, nowListed := now.listed()
	if lost, gained := was.types()&^now.types(), now.types()&^was.types(); lost|gained != 0 && (!wasListed || !nowListed) {
		c.note(at, c.input && lost != 0 || !c.input && gained != 0, "was %s, and is now %s", typeText(was), typeText(now))
	}
	switch {
	case wasListed && nowListed:
		if lost := without(old, current); len(lost) > 0 {
			c.tighter(at, "can no longer be %s", phrase.List(lost, mostListed))
		}
		if gained := without(current, old); len(gained) > 0 {
			c.looser(at, "can now be %s", phrase.List(gained, mostListed))
		}
	case nowListed:
		c.tighter(at, "is now limited to %s", phrase.List(current, mostListed))
	case wasListed:
		c.looser(at, "is no longer limited to %s", phrase.List(old, mostListed))
	}
}

func typeText(s Shape) string {
	switch s.types() {
	case anyType:
		return "of any type"
	case 0:
		return "of no type"
	default:
		return strings.Join(s.types().names(), " or ")
	}
}

// listed returns, as JSON, the values that every enum and const, and the type, allow.
func (s Shape) listed() (allowed []string, limited bool) {
	lists := s.stated("enum")
	for _, value := range s.stated("const") {
		lists = append(lists, []any{value})
	}
	for i, list := range lists {
		texts := encoded(slices.DeleteFunc(slices.Clone(listOf(list)), func(value any) bool {
			kind := typeNamed(jsonvalue.TypeOf(value))
			return s.types()&kind != kind
		}))
		if i > 0 {
			texts = without(texts, without(texts, allowed))
		}
		allowed = texts
	}
	return allowed, len(lists) > 0
}

// limit is a keyword that bounds values of some types from below (1) or from above (-1).
type limit struct {
	keyword, exclusive string
	of                 typeSet
	side               int
}

// limits compares the keywords that constrain the types that both shapes allow.
func (c *comparison) limits(at place, was, now Shape, shared typeSet) {
	for _, l := range []limit{
		{"minimum", "exclusiveMinimum", numberType, 1},
		{"maximum", "exclusiveMaximum", numberType, -1},
		{"minLength", "", stringType, 1},
		{"maxLength", "", stringType, -1},
		{"minItems", "", arrayType, 1},
		{"maxItems", "", arrayType, -1},
	} {
		old, current := l.tightest(was), l.tightest(now)
		if order := l.order(current, old); order != 0 && shared&l.of != 0 {
			c.note(at, order > 0 == c.input, "had %s, and now has %s", old.text, current.text)
		}
	}
	for keyword, of := range map[string]typeSet{"pattern": stringType, "format": stringType, "multipleOf": numberType, "uniqueItems": arrayType} {
		if shared&of == 0 {
			continue
		}
		old, current := without(encoded(was.stated(keyword)), []string{"false"}), without(encoded(now.stated(keyword)), []string{"false"})
		for _, added := range without(current, old) {
			c.tighter(at, "now has %s %s", keyword, added)
		}
		for _, removed := range without(old, current) {
			c.looser(at, "no longer has %s %s", keyword, removed)
		}
	}
}

type bound struct {
	value     *big.Rat // nil for none
	exclusive int      // 1 if so
	text      string
}

func (l limit) tightest(s Shape) bound {
	best := bound{text: "no " + l.keyword}
	for exclusive, keyword := range []string{l.keyword, l.exclusive} {
		for _, text := range encoded(s.stated(keyword)) {
			value, ok := new(big.Rat).SetString(text)
			idle := ok && l.exclusive == "" && l.side > 0 && value.Sign() == 0 // no length is below zero
			if one := (bound{value, exclusive, keyword + " " + text}); ok && keyword != "" && !idle && l.order(one, best) > 0 {
				best = one
			}
		}
	}
	return best
}

// order is positive when a is the tighter bound.
func (l limit) order(a, b bound) int {
	switch {
	case a.value == nil && b.value == nil:
		return 0
	case a.value == nil:
		return -1
	case b.value == nil:
		return 1
	case a.value.Cmp(b.value) == 0:
		return a.exclusive - b.exclusive
	default:
		return a.value.Cmp(b.value) * l.side
	}
}
