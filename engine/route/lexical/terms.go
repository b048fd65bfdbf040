package lexical

import (
	"slices"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
)

// A term is a feature of a text: a hash of its letters, with its kind in the low bits.
type term uint64

// The kinds of term.
const (
	wordTerm      term = iota // the stem of a word
	pairTerm                  // two adjacent words
	fragmentTerm              // three or four letters of a word, which survive typos and compounds
	characterTerm             // one Chinese character
	compoundTerm              // two adjacent Chinese characters
	kindCount
)

const (
	functionTerm term = 1 << 3 // added to the kind of a term made of function words
	kindBits          = 4
)

func newTerm(hash uint64, kind term) term { return term(hash)<<kindBits | kind }

func (t term) kind() term { return t & (functionTerm - 1) }

func (t term) isFunction() bool { return t&functionTerm != 0 }

// termsOf returns the terms of the texts in order of value, repeats included. No pair spans two texts.
func termsOf(texts ...string) []term {
	var terms []term
	for _, text := range texts {
		terms = appendTerms(slices.Grow(terms, 2*len(text)), text)
	}
	slices.Sort(terms)
	return terms
}

func appendTerms(terms []term, text string) []term {
	// The first word pairs with the start of the text: "how ..." and "... how" ask different things.
	previous := newTerm(0, wordTerm|functionTerm)
	stemmer := snowballstem.NewEnv("")
	for _, word := range splitWords(text) {
		var function term
		if isFunctionWord(word) {
			function = functionTerm
		}
		var current term
		if first, _ := utf8.DecodeRuneInString(word); isUnspaced(first) {
			current = newTerm(hashText(word), characterTerm|function)
		} else {
			terms = appendFragments(terms, word, function)
			if function == 0 {
				stemmer.SetCurrent(word)
				english.Stem(stemmer)
				word = stemmer.Current()
			}
			current = newTerm(hashText(word), wordTerm|function)
		}
		terms = append(terms, current, pairOf(previous, current))
		previous = current
	}
	return terms
}

func pairOf(first, second term) term {
	hash := extendHash(extendHash(emptyHash, uint64(first)), uint64(second))
	if first.kind() != characterTerm || second.kind() != characterTerm {
		return newTerm(hash, pairTerm|(first|second)&functionTerm)
	}
	// Most Chinese words are two characters long, and some hold a particle (目的, 请假).
	if !first.isFunction() && !second.isFunction() {
		return newTerm(hash, compoundTerm)
	}
	return newTerm(hash, pairTerm|first&second&functionTerm)
}

func appendFragments(terms []term, word string, function term) []term {
	const shortest, longest = 3, 4
	letters := []rune(" " + word + " ")
	for start := range letters {
		hash := emptyHash
		for i, letter := range letters[start:min(start+longest, len(letters))] {
			hash = extendHash(hash, uint64(letter))
			if i+1 >= shortest {
				terms = append(terms, newTerm(hash, fragmentTerm|function))
			}
		}
	}
	return terms
}

// emptyHash is where a hash starts. It is fixed, since sums are taken in the order of the hashes.
const emptyHash uint64 = 0xcbf29ce484222325

func extendHash(hash, value uint64) uint64 {
	hash = (hash ^ value) * 0x9e3779b97f4a7c15
	return hash ^ hash>>32
}

func hashText(text string) uint64 {
	hash := emptyHash
	for _, r := range text {
		hash = extendHash(hash, uint64(r))
	}
	return hash
}
