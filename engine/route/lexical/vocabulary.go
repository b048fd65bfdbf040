package lexical

import "slices"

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
}

// A workspace is memory that one text after another is read and scored in.
type workspace struct {
	terms    []term
	distinct table
	features []feature
	vector   []entry

	similarities, margins, scores []float32 // by skill
}

func newVocabulary(phrases bool) *vocabulary {
	v := &vocabulary{stems: map[string]term{}, phrases: phrases}
	v.ids.reset(0)
	return v
}

// learn returns the features of the texts, and adds them to the vocabulary. No pair spans two texts.
func (v *vocabulary) learn(w *workspace, texts ...string) []feature {
	w.terms = w.terms[:0]
	for _, text := range texts {
		w.terms = appendTerms(w.terms, text, v.phrases, func(word string) term {
			stem := v.stem(word)
			v.stems[word] = stem
			return stem
		})
	}
	w.tally()
	for i, t := range w.distinct.terms {
		w.features[i].id = v.ids.add(t)
	}
	return slices.Clone(w.features)
}

// read leaves the features of a request in the workspace.
func (v *vocabulary) read(w *workspace, text string) {
	w.terms = appendTerms(w.terms[:0], text, v.phrases, v.stem)
	w.tally()
	for i, t := range w.distinct.terms {
		w.features[i].id = v.ids.find(t)
	}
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
