package model_test

import (
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/model"
)

var _ = DescribeTable("Batches of texts to embed", func(count, size int, lengths []int) {
	texts := slices.Repeat([]string{strings.Repeat("x", size)}, count)
	got := []int{}
	for _, batch := range model.Batches(texts) {
		got = append(got, len(batch))
	}
	Expect(got).To(Equal(lengths))
},
	Entry("are none for no text", 0, 1, []int{}),
	Entry("hold at most 32", 65, 1, []int{32, 32, 1}),
	Entry("hold at most 300,000 bytes", 7, 100_000, []int{3, 3, 1}),
	Entry("give a longer text one of its own, uncut", 2, 400_000, []int{1, 1}),
)
