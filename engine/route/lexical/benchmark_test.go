package lexical_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/skilldrill/skilldrill/engine/route/lexical"
	"github.com/skilldrill/skilldrill/skills"
)

// generator writes made-up text in which, as in real requests, common words mix with a skill's own.
type generator struct {
	random     *rand.Rand
	common     *rand.Zipf
	vocabulary []string
}

func newGenerator() *generator {
	const consonants, vowels, vocabularySize = "bcdfghklmnprstvw", "aeiou", 6000
	random := rand.New(rand.NewPCG(1, 2))
	g := &generator{
		random:     random,
		common:     rand.NewZipf(random, 1.2, 4, vocabularySize-1),
		vocabulary: strings.Fields("i my to the what you a is for can how do me of on in"),
	}
	for len(g.vocabulary) < vocabularySize {
		var word []byte
		for range 2 + random.IntN(2) {
			word = append(word, consonants[random.IntN(len(consonants))], vowels[random.IntN(len(vowels))])
		}
		g.vocabulary = append(g.vocabulary, string(word))
	}
	return g
}

func (g *generator) text(skill, length int) string {
	words := make([]string, length)
	for i := range words {
		if i%3 == 2 {
			words[i] = g.vocabulary[1000+skill*8+g.random.IntN(12)] // overlaps with the next skill's
		} else {
			words[i] = g.vocabulary[g.common.Uint64()]
		}
	}
	return strings.Join(words, " ")
}

func (g *generator) catalogue(size, examplesEach int) []skills.Listing {
	listings := make([]skills.Listing, size)
	for skill := range listings {
		listings[skill] = skills.Listing{Name: fmt.Sprintf("skill-%d", skill), Description: g.text(skill, 50)}
		for range examplesEach {
			listings[skill].Examples = append(listings[skill].Examples, g.text(skill, 9))
		}
	}
	return listings
}

func BenchmarkTrain(b *testing.B) {
	for _, size := range []struct{ skills, examplesEach int }{{66, 0}, {150, 10}, {150, 100}} {
		b.Run(fmt.Sprintf("skills=%d/examples=%d", size.skills, size.skills*size.examplesEach), func(b *testing.B) {
			listings := newGenerator().catalogue(size.skills, size.examplesEach)
			for b.Loop() {
				lexical.Train(listings)
			}
		})
	}
}

func BenchmarkRank(b *testing.B) {
	const skillCount = 150
	for _, examplesEach := range []int{0, 100} {
		b.Run(fmt.Sprintf("skills=%d/examples=%d", skillCount, skillCount*examplesEach), func(b *testing.B) {
			g := newGenerator()
			index := lexical.Train(g.catalogue(skillCount, examplesEach))
			requests := make([]string, 3000)
			for i := range requests {
				requests[i] = g.text(i%skillCount, 9)
			}
			for i := 0; b.Loop(); i++ {
				index.Rank(requests[i%len(requests)], 10)
			}
			b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "requests/s")
		})
	}
}
