package drill_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/harness/drill"
)

// generatedSteps draws a workflow whose steps read any earlier one, and go on after a failure in any way.
func generatedSteps(random *rand.Rand, count int) (steps []string) {
	oneOf := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	for i := range count {
		earlier := random.IntN(i+1) - 1
		x, holds := idOf(earlier), "task.id != ''"
		if earlier >= 0 {
			x = oneOf(x, x, x, fmt.Sprintf(`"${size(string(s%d.output.id)) > 0 ? 1 : 2}"`, earlier))
			holds = fmt.Sprintf(oneOf("s%d.output.status == 'success'", "s%d.output.data.id > 0"), earlier)
		}
		call := func(id string) string {
			skill := oneOf("get", "echo", "echo", "put", "retried_put", "approved_put", "tool", "pair")
			return callStep(id, skill, x, oneOf("", ", on_failure: escalate", ", on_failure: {fallback: program}",
				", on_failure: skip_and_notify, placeholder: {id: 2}",
				`, when: "`+holds+`", on_failure: skip_and_notify, placeholder: {id: 1}`))
		}
		switch random.IntN(6) {
		case 0:
			steps = append(steps, group(i, 2, x))
		case 1:
			steps = append(steps, fmt.Sprintf(`{id: s%d, branches: [{when: "%s", steps: [%s, %s]}, {steps: [%s]}]}`,
				i, holds, call(fmt.Sprint("a", i)), call(fmt.Sprint("b", i)), call(fmt.Sprint("c", i))))
		default:
			steps = append(steps, call(fmt.Sprint("s", i)))
		}
	}
	return steps
}

var _ = Describe("Drills that take over the work of the clean run", func() {
	BeforeEach(func() { GinkgoT().Chdir(GinkgoT().TempDir()) })
	anyAddress := regexp.MustCompile(`127\.0\.0\.1:\d+`)
	verdicts := func(got report) map[string]string {
		all := map[string]string{}
		for _, one := range got.Results {
			ledger := one.Ledger
			said := fmt.Sprint(one.Status, one.Ending, got.findings(one.ID),
				ledger.Requests, ledger.Landed, ledger.Doubled)
			all[one.ID] = anyAddress.ReplaceAllString(said, "")
		}
		return all
	}
	someFaults := func() (options []option) {
		for _, kind := range []string{"server_error", "lost_reply", "wrong_value", "timeout", "crash"} {
			options = append(options, withFault(kind))
		}
		return options
	}
	expectSameAsWhole := func(steps []string) {
		GinkgoHelper()
		writeShapedProject(steps)
		shortened := verdicts(runDrills(someFaults()...))
		Expect(shortened).To(HaveKey(HavePrefix("w:")))
		byExactID := func(r *drill.Request) { r.Filter.IDs = slices.Collect(maps.Keys(shortened)) }
		for id, whole := range verdicts(runDrills(append(someFaults(), byExactID)...)) {
			Expect(shortened[id]).To(Equal(whole), "%s of %s", id, read("workflows/w.yaml"))
		}
	}

	for round := range uint64(4) {
		It(fmt.Sprint("end as whole ones do on generated workflow ", round), func() {
			expectSameAsWhole(generatedSteps(rand.New(rand.NewPCG(uint64(GinkgoRandomSeed()), round)), 6))
		})
	}

	It("end as whole ones do when a step is read long after it", func() {
		late, last := callStep("late", "put", idOf(0), ""), callStep("last", "get", "1", "") // the last step always runs
		expectSameAsWhole(append(chainOf("echo", "get")(4), late, last))
		got := runDrills(withID("w:s0:wrong_value*"))
		Expect(got.findings("w:s0:wrong_value:once")).To(ContainElement(contain("step late wrote")))
	})

	It("end as whole ones do when a person has a nested workflow start again", func() {
		steps := []string{callStep("s0", "pair", "1", ", on_failure: escalate"), callStep("s1", "put", idOf(0), "")}
		expectSameAsWhole(steps)
	})

	It("end as whole ones do with loops and undos", func() {
		expectSameAsWhole([]string{
			callStep("s0", "echo", "1", ""),
			callStep("s1", "put", "1", ", undo: {skill: put, inputs: {by: back, x: "+idOf(0)+"}}"),
			callStep("s2", "pair", `"${item}"`, ", for_each: [2, 3], limit: 1, undo: {skill: retried_put, inputs: {x: '${item}'}}"),
			callStep("s3", "get", "1", ""), callStep("s4", "put", idOf(3), ""),
		})
	})

	It("count failures in a row as whole ones do", func() {
		const skips = ", on_failure: skip_and_notify, placeholder: {id: 0}"
		expectSameAsWhole([]string{
			callStep("s0", "get", "1", skips), callStep("s1", "get", "1", ""),
			callStep("s2", "echo", idOf(0), skips), callStep("s3", "put", "1", skips),
		})
	})

	It("reach many fallbacks without trying every set of them", func() {
		writeShapedProject(blocksOf(1, func(i int) string {
			return callStep(fmt.Sprint("s", i), "get", "1", ", on_failure: {fallback: echo}")
		})(24))
		got := runDrills(withFault("expired_credentials"))
		Expect(got.drill("w:s23_fallback:expired_credentials:once").Scenario).To(HaveSuffix(", with s23 failing"))
	})

	It("trace only the steps that ran, unless the drill is asked for by its id", func() {
		writeShapedProject(chainOf("get", "get", "get", "retried_put")(8))
		traced := func(id string) (steps []string) {
			for _, step := range runDrills(withID(id)).traces["w:s3:lost_reply:once"].Steps {
				steps = append(steps, step.ID)
			}
			return steps
		}
		Expect(traced("w:s3:lost_reply:on*")).To(Equal([]string{"s3", "s4", "s7"}))
		Expect(traced("w:s3:lost_reply:once")).To(HaveLen(8))
	})
})
