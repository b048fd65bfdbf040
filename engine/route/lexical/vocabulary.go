package lexical

import (
	"slices"
	"strings"
)

// A feature is one of a text's distinct terms.
type feature struct {
	id      int32 // in the vocabulary, or -1
	repeats int32
	sort    uint8 // the term's low bits
}

// A vocabulary knows the terms of a catalogue. It does not change after training.
type vocabulary struct {
	ids     table
	stems   map[string]term // by word; stemming is slow, and most of a request's words were seen before
	phrases bool            // whether to read the terms that only examples can give a weight to
	memory  Memory
}

// A workspace is memory that one text after another is read and scored in.
type workspace struct {
	terms    []term
	distinct table
	features []feature
	vector   []entry

	similarities, margins, scores []float32 // by skill
}

func newVocabulary(phrases bool, memory Memory) *vocabulary {
	v := &vocabulary{stems: map[string]term{}, phrases: phrases, memory: memory}
	v.ids.reset(0)
	return v
}

// learn returns the features of the texts, and adds them to the vocabulary. No pair spans two texts.
func (v *vocabulary) learn(w *workspace, texts ...string) []feature {
	stem := func(word string) term {
		stem := v.stem(word)
		v.stems[word] = stem
		return stem
	}
	for i, t := range v.count(w, stem, texts...) {
		w.features[i].id = v.ids.add(t)
	}
	return slices.Clone(w.features)
}

// read leaves the features of a request in the workspace.
func (v *vocabulary) read(w *workspace, text string) {
	for i, t := range v.count(w, v.stem, text) {
		w.features[i].id = v.ids.find(t)
	}
}

// A reading is the distinct terms of some texts, and their features without ids.
type reading struct {
	terms    []term
	features []feature
}

// count returns the distinct terms of the texts, and leaves their features, without ids, in the workspace.
func (v *vocabulary) count(w *workspace, stem func(word string) term, texts ...string) []term {
	afresh := func() []term {
		w.terms = w.terms[:0]
		for _, text := range texts {
			w.terms = appendTerms(w.terms, text, v.phrases, stem)
		}
		w.tally()
		return w.distinct.terms
	}
	readings := v.memory.words
	if v.phrases {
		readings = v.memory.phrases
	}
	if readings == nil {
		return afresh()
	}
	key := strings.Join(texts, "\x00")
	if strings.Count(key, "\x00") >= len(texts) { // other texts could have the same key
		return afresh()
	}
	known := readings.of(key, func() reading {
		terms := slices.Clone(afresh())
		return reading{terms, slices.Clone(w.features)}
	})
	w.features = append(w.features[:0], known.features...)
	return known.terms
}

func (v *vocabulary) stem(word string) term {
	if stem, known := v.stems[word]; known {
		return stem
	}
	return stemOf(word)
}

func (v *vocabulary) stemAll(words []string) []term {
	stems := make([]term, len(words))
	for i, word := range words {
		stems[i] = v.stem(word)
	}
	return stems
}

// tally counts the terms, in the order of their first appearance.
func (w *workspace) tally() {
	w.distinct.reset(len(w.terms))
	w.features = w.features[:0]
	for _, t := range w.terms {
		if i := int(w.distinct.add(t)); i < len(w.features) {
			w.features[i].repeats++
		} else {
			w.features = append(w.features, feature{repeats: 1, sort: uint8(t % sortCount)})
		}
	}
}
