package lexical

import (
	"unicode"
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
	nearbyTerm                // two words that are near each other, in any order
	numberTerm                // any word that starts with a digit
	kindCount
)

const (
	functionTerm term = 1 << 3 // added to the kind of a term made of function words
	kindBits          = 4
	sortCount         = 1 << kindBits // of kinds, with and without functionTerm
)

func newTerm(hash uint64, kind term) term { return term(hash)<<kindBits | kind }

func (t term) kind() term { return t & (functionTerm - 1) }

func (t term) isFunction() bool { return t&functionTerm != 0 }

// appendTerms adds the terms of a text, repeats included.
func appendTerms(terms []term, text string, phrases bool, stem func(word string) term) []term {
	// The first and last words pair with the text's edge: "how ..." and "... how" ask different things.
	edge := newTerm(0, wordTerm|functionTerm)
	previous := edge
	var recent [4]term // the last words that were not function words, newest first
	for _, word := range splitWords(text) {
		var function term
		if isFunctionWord(word) {
			function = functionTerm
		}
		var current term
		switch first, _ := utf8.DecodeRuneInString(word); {
		case isUnspaced(first):
			current = newTerm(hashText(word), characterTerm|function)
		case function != 0:
			terms, current = appendFragments(terms, word, function), newTerm(hashText(word), wordTerm|function)
		default:
			terms, current = appendFragments(terms, word, 0), stem(word)
			if phrases {
				terms = appendNearby(terms, current, recent[:])
				recent = [...]term{current, recent[0], recent[1], recent[2]}
				if unicode.IsDigit(first) {
					terms = append(terms, newTerm(emptyHash, numberTerm))
				}
			}
		}
		terms = append(terms, current, pairOf(previous, current))
		previous = current
	}
	if phrases && previous != edge {
		terms = append(terms, pairOf(previous, edge))
	}
	return terms
}

func stemOf(word string) term {
	stemmer := snowballstem.NewEnv(word)
	english.Stem(stemmer)
	return newTerm(hashText(stemmer.Current()), wordTerm)
}

func appendNearby(terms []term, word term, recent []term) []term {
	for _, other := range recent {
		if other != 0 {
			terms = append(terms, newTerm(hashPair(min(word, other), max(word, other)), nearbyTerm))
		}
	}
	return terms
}

func pairOf(first, second term) term {
	hash := hashPair(first, second)
	if first.kind() != characterTerm || second.kind() != characterTerm {
		return newTerm(hash, pairTerm|(first|second)&functionTerm)
	}
	// Most Chinese words are two characters long, and some hold a particle (目的, 请假).
	if !first.isFunction() && !second.isFunction() {
		return newTerm(hash, compoundTerm)
	}
	return newTerm(hash, pairTerm|first&second&functionTerm)
}

// appendFragments adds each run of three and of four letters, with a space on either side of the word.
func appendFragments(terms []term, word string, function term) []term {
	// The hashes of the last one, two and three letters.
	one, two, three := extendHash(emptyHash, ' '), uint64(0), uint64(0)
	letters := 1
	add := func(letter uint64) {
		four := extendHash(three, letter)
		one, two, three = extendHash(emptyHash, letter), extendHash(one, letter), extendHash(two, letter)
		if letters++; letters >= 3 {
			terms = append(terms, newTerm(three, fragmentTerm|function))
		}
		if letters >= 4 {
			terms = append(terms, newTerm(four, fragmentTerm|function))
		}
	}
	for _, letter := range word {
		add(uint64(letter))
	}
	add(' ')
	return terms
}

// emptyHash is where a hash starts. It is fixed, so that every run shuffles the examples alike.
const emptyHash uint64 = 0xcbf29ce484222325

func extendHash(hash, value uint64) uint64 {
	hash = (hash ^ value) * 0x9e3779b97f4a7c15
	return hash ^ hash>>32
}

func hashPair(first, second term) uint64 {
	return extendHash(extendHash(emptyHash, uint64(first)), uint64(second))
}

func hashText(text string) uint64 {
	hash := emptyHash
	for _, r := range text {
		hash = extendHash(hash, uint64(r))
	}
	return hash
}
