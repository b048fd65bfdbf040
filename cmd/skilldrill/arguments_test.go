package main

import (
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/faults/modelstub"
	"github.com/skilldrill/skilldrill/harness/record"
)

func callingWith(tool, arguments string) modelstub.Model {
	return func(request modelstub.Request) modelstub.Reply {
		if strings.Contains(request.Input, "Hamlet") {
			return modelstub.Reply{Text: "Shakespeare."}
		}
		return modelstub.Reply{Calls: []string{tool}, Arguments: arguments}
	}
}

var _ = Describe("Expected arguments", func() {
	Describe("in BFCL files, with no project and no skills", func() {
		var w *workspace
		BeforeEach(func() {
			sample, err := filepath.Abs("../../golden/testdata/bfcl")
			Expect(err).NotTo(HaveOccurred())
			w = newWorkspace()
			Expect(os.CopyFS("bfcl", os.DirFS(sample))).To(Succeed())
		})
		run := func(tool, arguments string, flags ...string) outcome {
			return w.run(serve(callingWith(tool, arguments)), append(flags, "--cases", "bfcl", "--id", "multiple_0", "--id", "irrelevance_0")...)
		}

		It("pass an allowed answer", func() {
			result := run("ferry_book", `{"port": "saint malo", "seats": 2}`)
			Expect(result).To(exitWith(0))
			Expect(*result.model().ArgumentRate).To(count(1, 1))
			Expect(result.model().PassRate).To(count(2, 2))
			Expect(latestRecord().FormatVersion).To(Equal(record.FormatVersion))
		})

		It("catch a wrong name, a wrong value and a missing argument, each in its own gate", func() {
			Expect(run("tide_height", `{"port": "St. Malo"}`).failed()).To(ConsistOf("accuracy"))
			Expect(run("ferry_book", `{"port": "Dover", "seats": 2}`).failed()).To(ConsistOf("arguments"))
			Expect(run("ferry_book", `{"port": "St. Malo"}`).failed()).To(ConsistOf("arguments"))
		})

		DescribeTable("are named in every report", func(format string, words ...string) {
			result := run("ferry_book", `{"port": "St. Malo"}`, "--format", format)
			Expect(result).To(exitWith(1))
			Expect(result.Stdout).To(contain(words...))
		},
			Entry(nil, "table", "Arguments", `argument "seats" is missing`),
			Entry(nil, "markdown", "Arguments", "seats"),
			Entry(nil, "json", "argument_rate", "seats"),
			Entry(nil, "junit", `name="arguments"`, "seats"),
			Entry(nil, "html", "<th>Arguments</th>", "seats"),
		)
	})

	Describe("in a conversation", func() {
		var w *workspace
		var e *endpoint
		BeforeEach(func() {
			w, e = newWorkspace(), serve(callingWith("forecast", `{"city": "Shanghai"}`))
			write("skills.yaml", "skills:\n- {name: forecast, description: Tells the weather.}\n- {name: orders, description: Finds orders.}\n")
			write("cases.yaml", `- {id: again, input: And Shanghai, history: [{user: Rain in Beijing}], expect: forecast, arguments: {city: Shanghai}}
- {input: Rain in Shanghai, skills: [forecast], expect: forecast, arguments: {city: Shanghai}}`)
			Expect(w.run(e, "--save-baseline", "base.json", "--cache", "replies")).To(exitWith(0))
		})

		It("are judged from recorded replies, and between stored baselines", func() {
			Expect(*w.run(e, "--cache", "replies", "--offline").model().ArgumentRate).To(count(2, 2))
			e.become(callingWith("forecast", `{"city": "Beijing"}`))
			Expect(w.run(e, "--accept", "--save-baseline", "worse.json")).To(exitWith(exitPass))
			flips := w.skilldrill("compare", "base.json", "worse.json", "--format", "json").report().Comparison.Models[0].Flips
			Expect(flips).To(And(HaveLen(2), HaveEach(HaveField("Now", "forecast + (wrong arguments)"))))
		})

		It("neither pair nor resume once the history differs", func() {
			edit("cases.yaml", "Rain in Beijing", "Orders from Beijing")
			Expect(w.run(e, "--resume")).To(beRefused("cases have changed"))
			Expect(w.run(e, "--baseline", "base.json").report().Comparison.Relabelled).To(ConsistOf("again"))
		})

		It("are not held against a model that loads skills from a list", func() {
			e.become(callingWith("load_skill", `{"name": "forecast"}`))
			result := w.run(e, "--offer", "list")
			Expect(result).To(exitWith(0))
			Expect(result.report().Reason).To(ContainSubstring("arguments not judged"))
		})

		It("count as changed when only their history has", func() {
			commitAll()
			edit("cases.yaml", "Rain in Beijing", "Orders from Beijing")
			e.become(callingWith("forecast", `{"city": "Shanghai"}`))
			Expect(w.run(e, "--changed", "HEAD")).To(exitWith(0))
			Expect(e.inputs()).To(ConsistOf("And Shanghai"))
		})

		It("still pair when a skill that a case borrows is edited", func() {
			edit("skills.yaml", "Tells the weather.", "Gives forecasts.")
			Expect(w.run(e, "--baseline", "base.json").report().Comparison.Models[0].Paired).To(Equal(2))
		})
	})
})
