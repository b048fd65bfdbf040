package main

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = Describe("Shards", func() {
	var w *workspace
	var e *endpoint
	BeforeEach(func() { w, e = newShop(), serve(patchy) })
	// runShards returns the command that merges them.
	runShards := func(shards int, flags ...string) []string {
		merge := []string{"merge", "--format", "json"}
		for i := shards; i > 0; i-- {
			out := fmt.Sprint("shard", i)
			Expect(w.run(e, append(flags, "--shard", fmt.Sprintf("%d/%d", i, shards), "--out", out)...)).To(exitWith(exitPass))
			merge = append(merge, out)
		}
		return merge
	}

	DescribeTable("merge into the unsharded run, and its baseline",
		func(shards int) {
			merged := w.skilldrill(append(runShards(shards, "--model", "builtin", "--repeat", "2"), "--accept", "--save-baseline", "merged.json")...)
			Expect(e.asked()).To(HaveLen(32))
			Expect(w.skilldrill("report", "--format", "json").Stdout).To(Equal(merged.Stdout))
			whole := w.run(e, "--model", "builtin", "--repeat", "2", "--accept", "--save-baseline", "whole.json")
			Expect(merged.figures()).To(Equal(whole.figures()))
			Expect(read("merged.json")).To(Equal(read("whole.json")))
		},
		Entry("a few", 3),
		Entry("more than there are cases", 17),
	)

	It("never claim a pass alone, and do not hide a dead endpoint", func() {
		Expect(w.run(e, "--shard", "1/2").report()).To(And(HaveField("Verdict", "inconclusive"), HaveField("Partial", true)))
		Expect(w.run(serve(always(failing(401, "expired"))), "--shard", "1/2")).To(exitWith(exitNotMeasured))
	})

	It("are held against their baseline once merged, with the confirmation trials of an unsharded run", func() {
		writeCases(10, "invoices", "refunds", "shipping")
		e.become(perfect)
		w.run(e, "--save-baseline", "baseline.json")
		e.become(perfectBut(calling("shipping"), "refunds 2", "refunds 3", "refunds 4", "refunds 5"))
		merge := runShards(2, "--baseline", "baseline.json")
		Expect(w.skilldrill(append(merge, "--offline")...)).To(exitWith(exitNotMeasured))
		merged := w.skilldrill(merge...)
		Expect(merged).To(exitWith(exitFail))
		Expect(merged.figures()).To(Equal(w.run(e, "--baseline", "baseline.json").figures()))
	})

	It("cannot be compared before they are merged", func() {
		w.run(e, "--accept", "--save-baseline", "baseline.json")
		runShards(2)
		Expect(w.skilldrill("compare", "baseline.json", "shard1")).To(beRefused("merge"))
	})

	DescribeTable("are not merged with",
		func(why string, flags ...string) {
			w.run(e, "--shard", "1/2", "--out", "first")
			w.run(e, append(flags, "--out", "second")...)
			Expect(w.skilldrill("merge", "first", "second")).To(beRefused(why, "second"))
		},
		Entry("the same shard", "shard 2/2 is missing", "--shard", "1/2"),
		Entry("one of another split", "is shard 2/3", "--shard", "2/3"),
		Entry("one of other cases", "the cases differ", "--shard", "2/2", "--skill", "refunds"),
		Entry("one of other models", "belongs to another run", "--shard", "2/2", "--model", "builtin"),
		Entry("one with other thresholds", "thresholds or baselines differ", "--shard", "2/2", "--min-accuracy", "50%"),
		Entry("an unfinished one", "unfinished", "--shard", "2/2", "--max-calls", "2"),
		Entry("a whole run", "not a shard"),
	)

	It("are not merged while one is missing", func() {
		runShards(3)
		Expect(w.skilldrill("merge", "shard1", "shard3")).To(beRefused("shard 2/3 is missing"))
	})
})
