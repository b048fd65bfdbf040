package main

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/route"
)

var _ = Describe("A baseline of another version of builtin", func() {
	var w *workspace
	BeforeEach(func() {
		w = newWorkspace()
		writeSkill("skills/refunds", "Returns money for a parcel.")
		writeSkill("skills/weather", "Forecasts rain.")
		write("cases.yaml", `cases:
  - {input: return my money, expect: refunds}
  - {input: money back please, expect: refunds}
  - {input: where is the money, expect: refunds}
  - {input: rain one, not: [weather]}
  - {input: rain two, not: [weather]}
  - {input: rain three, not: [weather]}
`)
		w.skilldrill("run", "--save-baseline", "baseline.json")
		Expect(read("baseline.json")).To(ContainSubstring(`"fired":["weather"],`))
		// The other version abstained on everything.
		write("baseline.json", strings.NewReplacer(route.BuiltinVersion, "lexical-2",
			`"fired":["weather"],`, "", `"fired":["refunds"],`, "").Replace(read("baseline.json")))
	})

	It("gives no regression where only the ranking changed", func() {
		Expect(w.skilldrill("run", "--baseline", "baseline.json")).
			To(And(exitWith(exitPass), HaveField("Stdout", ContainSubstring("lexical-2 -> "+route.BuiltinVersion))))
	})

	It("fails an edit that loses what only today's ranking gets right", func() {
		writeSkill("skills/refunds", "Does things.")
		Expect(w.skilldrill("run", "--baseline", "baseline.json").Stdout).To(ContainSubstring("FAIL refunds"))
	})
})
