package semantic_test

import (
	"math/rand/v2"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/route/semantic"
)

func TestSemantic(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Semantic")
}

var _ = Describe("The default threshold", func() {
	vectors := func(seed uint64, count int) (all [][]float32) {
		random := rand.New(rand.NewPCG(seed, 1))
		for range count {
			vector := make([]float32, 96)
			for i := range vector {
				vector[i] = float32(random.NormFloat64())
			}
			all = append(all, vector)
		}
		return all
	}
	train := func(descriptions [][]float32) *semantic.Index {
		var skills []semantic.Skill
		for _, description := range descriptions {
			skills = append(skills, semantic.Skill{Description: description})
		}
		return semantic.Train(skills, vectors(1, 16))
	}
	firing := func(x *semantic.Index, threshold float64) (count int) {
		for _, request := range vectors(3, 500) {
			best := 0.0
			for _, fit := range x.Score(request) {
				best = max(best, fit.Evidence/fit.Bar)
			}
			if best >= threshold {
				count++
			}
		}
		return count
	}

	It("is 1 for one skill, and for copies of it", func() {
		one := vectors(2, 1)[0]
		Expect(train([][]float32{one}).Threshold()).To(BeNumerically("~", 1, 0.01))
		Expect(train([][]float32{one, one, one}).Threshold()).To(BeNumerically("~", 1, 0.01))
	})

	It("stays low for three skills", func() {
		Expect(train(vectors(2, 3)).Threshold()).To(BeNumerically("<", 1.25))
	})

	It("keeps a large catalogue from firing on requests that fit nothing", func() {
		large := train(vectors(2, 300))
		Expect(firing(large, 1)).To(BeNumerically(">", 100))
		Expect(firing(large, large.Threshold())).To(BeNumerically("<", 10))
	})
})
