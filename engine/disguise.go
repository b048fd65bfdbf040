package engine

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"unicode"

	"github.com/skilldrill/skilldrill/internal/jsonvalue"
	"github.com/skilldrill/skilldrill/internal/secret"
)

// Disguise returns a function that copies a JSON value with a made-up one in place of each sensitive value
// that the task has met. Unlike a mask, that has the same type, length and punctuation, so most schemas take it.
// All that is in more counts as sensitive too.
func (t *Task) Disguise(more map[string]any) func(any) any {
	private := t.private.clone()
	private.compare("", more, nil, true)
	d := disguise{secrets: private, hide: private.masker(), madeUp: map[string]string{}}
	random := rand.New(rand.NewPCG(1, 1)) // nothing of a secret goes into it
	var pairs []string
	for _, value := range slices.SortedFunc(maps.Keys(d.values), func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) }) {
		other := lookalike(value, random)
		for d.values[other] {
			other = lookalike(other+"1", random)
		}
		if d.madeUp[value] = other; len(value) >= secret.ShortestInText {
			pairs = append(pairs, value, other)
		}
	}
	d.swap = strings.NewReplacer(pairs...)
	return func(value any) any { return d.copy("", value) }
}

type disguise struct {
	secrets
	hide   *secret.Masker
	madeUp map[string]string
	swap   *strings.Replacer
}

func lookalike(secret string, random *rand.Rand) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsDigit(r):
			return '1' + random.Int32N(9)
		case unicode.IsUpper(r):
			return 'A' + random.Int32N(26)
		case unicode.IsLetter(r), r > unicode.MaxASCII:
			return 'a' + random.Int32N(26)
		default:
			return r
		}
	}, secret)
}

func (d disguise) copy(field string, value any) any {
	switch value := value.(type) {
	case nil:
		return nil
	case bool:
		return value && !d.flags[field]
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = d.copy(field, item)
		}
		return items
	case map[string]any:
		fields := make(map[string]any, len(value))
		for key, inner := range value {
			fields[d.hide.Text(d.swap.Replace(key))] = d.copy(key, inner)
		}
		return fields
	case string:
		return cmp.Or(d.madeUp[value], d.hide.Text(d.swap.Replace(value))) // the mask takes the escaped spellings
	}
	if other, secret := d.madeUp[jsonvalue.Text(value)]; secret {
		value, _ = jsonvalue.Decode([]byte(other)) // null, for the rare number that has no lookalike
	}
	return value
}
