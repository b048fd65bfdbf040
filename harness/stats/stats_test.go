package stats_test

import (
	"math/bits"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/skilldrill/skilldrill/harness/stats"
)

var _ = Describe("a rate", func() {
	It("has the Wilson interval", func() {
		rate := stats.NewRate(8, 10, 10)
		Expect(*rate.Low).To(BeNumerically("~", 0.490, 0.001))
		Expect(*rate.High).To(BeNumerically("~", 0.943, 0.001))
	})

	It("is no surer for repeats of the same cases", func() {
		Expect(stats.NewRate(80, 100, 10).Low).To(Equal(stats.NewRate(8, 10, 10).Low))
	})

	It("has no value without data", func() {
		Expect(stats.NewRate(0, 0, 0)).To(Equal(stats.Rate{}))
	})
})

var _ = DescribeTable("the binomial tail", func(hits, n int, p, want float64) {
	Expect(stats.AtMost(hits, n, p)).To(BeNumerically("~", want, 1e-9))
},
	Entry(nil, 0, 3, 0.8, 0.008), Entry(nil, 1, 3, 0.8, 0.104), Entry(nil, 3, 3, 0.8, 1.0),
	Entry(nil, 2, 3, 1.0, 0.0), Entry(nil, 0, 3, 0.0, 1.0),
	Entry(nil, 120, 1000, 0.1, 0.9827427695), Entry(nil, 159700, 200000, 0.8, 0.0471388192),
)

var _ = DescribeTable("a mean difference has Student's interval", func(cases int, t float64) {
	differences := make([]float64, cases)
	differences[0] = float64(cases) // so the mean and its standard error are both 1
	Expect(*stats.MeanDifference(differences).High).To(BeNumerically("~", 1+t, 1e-6))
},
	Entry(nil, 2, 12.706205), Entry(nil, 3, 4.302653), Entry(nil, 4, 3.182446), Entry(nil, 11, 2.228139),
	Entry(nil, 58, 2.002465), Entry(nil, 1001, 1.962339),
)

// dealEveryWay counts the ways to deal each case's trials that leave at most so many good ones after.
func dealEveryWay(pairs []stats.Pair, atMost int) float64 {
	if len(pairs) == 0 {
		if atMost >= 0 {
			return 1
		}
		return 0
	}
	pair, chance, ways := pairs[0], 0.0, 0.0
	good := uint(1)<<(pair.Before.Good+pair.After.Good) - 1
	for after := range uint(1) << (pair.Before.Trials + pair.After.Trials) {
		if bits.OnesCount(after) == pair.After.Trials {
			ways++
			chance += dealEveryWay(pairs[1:], atMost-bits.OnesCount(after&good))
		}
	}
	return chance / ways
}

var _ = Describe("the paired tests", func() {
	count := rapid.Custom(func(t *rapid.T) stats.Count {
		trials := rapid.IntRange(1, 3).Draw(t, "trials")
		return stats.Count{Good: rapid.IntRange(0, trials).Draw(t, "good"), Trials: trials}
	})
	pair := rapid.Custom(func(t *rapid.T) stats.Pair {
		return stats.Pair{Before: count.Draw(t, "before"), After: count.Draw(t, "after")}
	})
	flipped := func(lost, won, trials int) []stats.Pair {
		all, none := stats.Count{Good: trials, Trials: trials}, stats.Count{Trials: trials}
		var pairs []stats.Pair
		for i := range lost + won {
			if pairs = append(pairs, stats.Pair{Before: all, After: none}); i >= lost {
				pairs[i] = stats.Pair{Before: none, After: all}
			}
		}
		return pairs
	}

	It("agree with dealing the trials in every possible way", func() {
		rapid.Check(GinkgoT(), func(t *rapid.T) {
			pairs, observed := rapid.SliceOfN(pair, 0, 4).Draw(t, "pairs"), 0
			for _, p := range pairs {
				observed += p.After.Good
			}
			NewWithT(t).Expect(stats.Stratified(pairs)).To(BeNumerically("~", dealEveryWay(pairs, observed), 1e-9))
		})
	})

	It("are McNemar's exact test with one trial a side, on a large suite too", func() {
		want := stats.AtMost(2400, 5000, 0.5)
		Expect(stats.Stratified(flipped(2600, 2400, 1))).To(BeNumerically("~", want, 1e-9))
		Expect(stats.SignFlip(flipped(2600, 2400, 1))).To(BeNumerically("~", want, 1e-9))
	})

	It("differ in what repeats are worth", func() {
		Expect(stats.Stratified(flipped(1, 0, 10))).To(BeNumerically("<", 1e-5))
		Expect(stats.SignFlip(flipped(1, 0, 10))).To(Equal(0.5))
	})
})

var _ = DescribeTable("a percentile is by nearest rank", func(count, percent, rank int) {
	values := make([]int, count)
	for i := range values {
		values[i] = i + 1
	}
	Expect(stats.Percentile(values, percent)).To(Equal(rank))
},
	Entry(nil, 1, 50, 1), Entry(nil, 4, 50, 2), Entry(nil, 5, 50, 3), Entry(nil, 10, 95, 10), Entry(nil, 20, 95, 19), Entry(nil, 100, 95, 95),
)
