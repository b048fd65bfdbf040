package casefile

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// alike is the share of their three-letter pieces that makes two requests near-duplicates.
// Pieces, unlike words, also work for languages that are written without spaces.
const alike = 0.8

// index finds duplicates. A near-duplicate must have the same labels too, since two requests that differ
// in one word and go to different skills are the most useful of all.
type index struct {
	exact  map[string]bool
	pieces map[string][][]uint64 // by labels
}

func newIndex() index { return index{exact: map[string]bool{}, pieces: map[string][][]uint64{}} }

func (x index) add(c Case) {
	x.exact[c.Fingerprint()] = true
	x.pieces[c.labels()] = append(x.pieces[c.labels()], piecesOf(c.Input))
}

func (x index) holds(c Case) bool {
	own := piecesOf(c.Input)
	return x.exact[c.Fingerprint()] ||
		slices.ContainsFunc(x.pieces[c.labels()], func(other []uint64) bool { return overlap(own, other) >= alike })
}

func (c Case) labels() string {
	if len(c.Expect) == 0 {
		return "not " + strings.Join(slices.Sorted(slices.Values(c.Not)), " ")
	}
	return strings.Join(slices.Sorted(slices.Values(c.Expect)), " ")
}

// Fingerprint is the same for requests that differ only in letter case, punctuation, spacing or numbers.
func (c Case) Fingerprint() string {
	texts := []string{plain(c.Input)}
	for _, turn := range c.History {
		texts = append(texts, plain(turn.Content))
	}
	sum := sha256.Sum256([]byte(strings.Join(texts, "\x00")))
	return hex.EncodeToString(sum[:6])
}

func plain(text string) string {
	words := strings.FieldsFunc(strings.ToLower(norm.NFKC.String(clean(text))), func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsPunct(r)
	})
	for i, word := range words {
		if strings.TrimFunc(word, unicode.IsDigit) == "" {
			words[i] = "0"
		}
	}
	return strings.Join(words, " ")
}

// piecesOf returns each run of three characters as a number, sorted.
func piecesOf(text string) (pieces []uint64) {
	runes := []rune(" " + plain(text) + " ")
	for i := 2; i < len(runes); i++ {
		pieces = append(pieces, uint64(runes[i-2])<<42|uint64(runes[i-1])<<21|uint64(runes[i]))
	}
	slices.Sort(pieces)
	return slices.Compact(pieces)
}

// overlap is the share of all their pieces that both have.
func overlap(a, b []uint64) float64 {
	shared := 0
	for i, j := 0, 0; i < len(a) && j < len(b); {
		switch {
		case a[i] < b[j]:
			i++
		case a[i] > b[j]:
			j++
		default:
			shared, i, j = shared+1, i+1, j+1
		}
	}
	return float64(shared) / float64(max(len(a)+len(b)-shared, 1))
}
