package lexical_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"path/filepath"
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
			words[i] = g.vocabulary[1000+(skill*8+g.random.IntN(12))%5000] // overlaps with the next skill's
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
	for _, size := range []struct{ skills, examplesEach int }{{66, 0}, {150, 10}, {150, 100}, {5000, 0}, {1000, 10}} {
		b.Run(fmt.Sprintf("skills=%d/examples=%d", size.skills, size.skills*size.examplesEach), func(b *testing.B) {
			listings := newGenerator().catalogue(size.skills, size.examplesEach)
			for b.Loop() {
				lexical.Train(listings)
			}
		})
	}
}

// chinese turns each made-up word into two characters.
func chinese(text string) string {
	var characters []rune
	for word := range strings.FieldsSeq(text) {
		hash := crc32.ChecksumIEEE([]byte(word))
		characters = append(characters, rune(0x4e00+hash%3000), rune(0x4e00+hash/3000%3000))
	}
	return string(characters)
}

func BenchmarkRank(b *testing.B) {
	for _, size := range []struct {
		skills, examplesEach, words int
		chinese                     bool
	}{{150, 0, 9, false}, {150, 100, 9, false}, {150, 0, 100, false}, {150, 0, 30, true}, {5000, 0, 9, false}} {
		b.Run(fmt.Sprintf("%+v", size), func(b *testing.B) {
			g := newGenerator()
			listings, requests := g.catalogue(size.skills, size.examplesEach), make([]string, 3000)
			for i := range requests {
				requests[i] = g.text(i%size.skills, size.words)
			}
			if size.chinese {
				for i := range listings {
					listings[i].Description = chinese(listings[i].Description)
				}
				for i := range requests {
					requests[i] = chinese(requests[i])
				}
			}
			measureRanking(b, lexical.Train(listings), requests)
		})
	}
}

func measureRanking(b *testing.B, index *lexical.Index, requests []string) {
	for i := 0; b.Loop(); i++ {
		index.Rank(requests[i%len(requests)], 10)
	}
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "requests/s")
}

// BenchmarkCLINC150 needs SKILLDRILL_DATA to name the folder that bench/routing takes.
func BenchmarkCLINC150(b *testing.B) {
	folder := os.Getenv("SKILLDRILL_DATA")
	if folder == "" {
		b.Skip("SKILLDRILL_DATA is not set")
	}
	catalogue, err := skills.Load(filepath.Join(folder, "clinc150", "skills-all-examples.json"))
	if err != nil {
		b.Fatal(err)
	}
	cases, err := os.ReadFile(filepath.Join(folder, "clinc150", "validation.jsonl"))
	if err != nil {
		b.Fatal(err)
	}
	var requests []string
	for line := range bytes.Lines(cases) {
		var c struct{ Input string }
		if err := json.Unmarshal(line, &c); err != nil {
			b.Fatal(err)
		}
		requests = append(requests, c.Input)
	}
	b.Run("Train", func(b *testing.B) {
		for b.Loop() {
			lexical.Train(catalogue.Listings())
		}
	})
	b.Run("Rank", func(b *testing.B) { measureRanking(b, lexical.Train(catalogue.Listings()), requests) })
}
