package golden_test

import (
	"flag"
	"fmt"
	"slices"
	"strconv"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/skilldrill/skilldrill/golden"
)

// checkSeeded runs a property on Ginkgo's seed, so that -ginkgo.seed repeats a failure.
func checkSeeded(property func(*rapid.T)) {
	GinkgoHelper()
	Expect(flag.Set("rapid.seed", strconv.FormatInt(GinkgoRandomSeed(), 10))).To(Succeed())
	rapid.Check(GinkgoT(), property)
}

var _ = Describe("The id of a case that was given none", func() {
	inScratchFolder()

	idOf := func(name, text string) string { return mustLoad(writeFile(name, text)).Cases[0].ID }

	It("never changes between releases, since baselines store it", func() {
		Expect(idOf("a.yaml", "- {input: Weekly sales, expect: orders}")).To(Equal("7jil44ivuk"))
		Expect(idOf("skills/orders/a.json", `[{"query": "Weekly sales", "should_trigger": true}]`)).To(Equal("5o6nklbw47"))
	})

	It("survives a move to another format, new labels and rewrapping, but not new words", func() {
		id := idOf("a.yaml", "- {input: Weekly sales, expect: orders}")
		Expect(idOf("b.csv", "input,not,tags\n\"Weekly\n  sales\",refunds,new")).To(Equal(id))
		Expect(idOf("a.yaml", "- {input: Daily sales, expect: orders}")).NotTo(Equal(id))
	})

	It("does not depend on how an accent is encoded", func() {
		Expect(idOf("a.csv", "input,expect\nCafe\u0301,orders")).To(Equal(idOf("a.csv", "input,expect\nCaf\u00e9,orders")))
	})

	It("belongs to the skill of a per-skill file, whichever tool wrote it and however it is labelled", func() {
		id := idOf("skills/orders/a.json", `[{"query": "x", "should_trigger": true}]`)
		Expect(idOf("a.yaml", "{skill: orders, should_not_trigger_prompts: [x]}")).To(Equal(id))
		Expect(idOf("skills/refunds/a.json", `[{"query": "x", "should_trigger": true}]`)).NotTo(Equal(id))
	})

	It("is numbered for a repeat of the case, and gives way to an explicit id", func() {
		const written = "- {input: x, expect: orders}\n"
		id := idOf("a.yaml", written)
		Expect(idsOf(mustLoad(writeFile("a.yaml", written+written)))).To(Equal([]string{id, id + "-2"}))
		Expect(idsOf(mustLoad(writeFile("a.yaml", written+"- {id: '"+id+"', input: y, not: orders}")))).To(Equal([]string{id + "-2", id}))
	})

	It("is unique, and the same in any order and any split between files", func() {
		line := rapid.Custom(func(t *rapid.T) string {
			return fmt.Sprintf(`{"input": %q, "expect": %q, "tags": %q, "pass": %q}`,
				rapid.SampledFrom([]string{"a b", "a  b", "c"}).Draw(t, "input"),
				rapid.SampledFrom([]string{"orders", "refunds", "no_skill"}).Draw(t, "expect"),
				rapid.SampledFrom([]string{"", "x"}).Draw(t, "tag"),
				rapid.SampledFrom([]string{"1/2", "2/3"}).Draw(t, "pass"))
		})
		byID := func(first, second []string) map[string]golden.Case {
			suite := mustLoad(writeFile("a.jsonl", strings.Join(first, "\n")), writeFile("b.jsonl", strings.Join(second, "\n")))
			cases := map[string]golden.Case{}
			for i, c := range contentOf(suite) {
				cases[suite.Cases[i].ID] = c
			}
			return cases
		}
		checkSeeded(func(t *rapid.T) {
			lines := rapid.SliceOfN(line, 1, 20).Draw(t, "lines")
			shuffled := rapid.Permutation(slices.Clone(lines)).Draw(t, "shuffled")
			split := rapid.IntRange(0, len(lines)).Draw(t, "split")
			NewWithT(t).Expect(byID(shuffled[:split], shuffled[split:])).To(And(HaveLen(len(lines)), Equal(byID(lines, nil))))
		})
	})
})
