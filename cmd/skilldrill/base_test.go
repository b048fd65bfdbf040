package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/faults/modelstub"
)

// unlessGutted is perfect, but never picks a skill whose description says nothing.
func unlessGutted(request modelstub.Request) modelstub.Reply {
	gutted := func(tool modelstub.Tool) bool {
		return strings.HasPrefix(request.Input, tool.Name) && tool.Description == "Does things."
	}
	if slices.ContainsFunc(request.Tools, gutted) {
		return modelstub.Reply{Text: "No."}
	}
	return perfect(request)
}

var _ = Describe("run --base", func() {
	var w *workspace
	var e *endpoint
	run := func(flags ...string) outcome { return w.run(e, append(flags, "--base", "HEAD")...) }
	gut := func() { edit("skills/refunds/SKILL.md", "Returns money.", "Does things.") }
	BeforeEach(func() {
		w, e = newDescribedShop(), serve(unlessGutted)
		write("skilldrill.yaml", "gates: {min_accuracy: 60%}\n")
		commitAll()
	})

	It("does not ask the ref when nothing missed", func() {
		edit("skills/refunds/SKILL.md", "money", "cash")
		Expect(run()).To(exitWith(exitPass))
		Expect(e.asked()).To(HaveLen(30))
	})

	It("fails a regression with no baseline file, blames the edit, and stores all that the verdict needs", func() {
		gut()
		edit("skills/shipping/SKILL.md", "Tracks", "Follows")
		got := run("--blame")
		Expect(got.failed()).To(ContainElement("refunds: accuracy regression"))
		Expect(w.skilldrill("report", "--format", "json")).To(Equal(got))
		Expect(w.skilldrill("report").Stdout).To(MatchRegexp(`undoing .*refunds`))
		Expect(run("--accept")).To(exitWith(exitFail), "a regression is not for accepting")
	})

	DescribeTable("puts first a change that eases its own test, until a person accepts it",
		func(title string, change func()) {
			change()
			got := run()
			Expect(got).To(exitWith(exitFail))
			Expect(got.failed()[0]).To(Equal(title))
			Expect(run("--accept")).To(exitWith(exitPass))
		},
		Entry(nil, "cases dropped", func() { gut(); Expect(os.Remove("golden/refunds.yaml")).To(Succeed()) }),
		Entry(nil, "cases relabelled", func() {
			edit("golden/refunds.yaml", "refunds 2, expect: refunds", "refunds 2, expect: [refunds, shipping]")
		}),
		Entry(nil, "gates loosened", func() { edit("skilldrill.yaml", "60%", "10%") }),
		Entry(nil, "cases loosened", func() {
			edit("golden/refunds.yaml", "id: refunds-1,", "id: refunds-1, critical: true,")
			commitAll()
			edit("golden/refunds.yaml", " critical: true,", "")
		}),
		Entry("a new cache", "gates loosened", func() { edit("skilldrill.yaml", "gates:", "cache: replies\ngates:") }),
		Entry("a project file that was broken", "base unreadable", func() {
			write("skilldrill.yaml", "gates: [")
			commitAll()
			write("skilldrill.yaml", "gates: {min_accuracy: 10%}\n")
		}),
		Entry("a case file that was broken", "base unreadable", func() {
			write("golden/refunds.yaml", "- [")
			commitAll()
			Expect(os.Remove("golden/refunds.yaml")).To(Succeed())
		}),
		Entry("a project that moved", "base unreadable", func() {
			Expect(os.Mkdir("moved", 0o755)).To(Succeed())
			for _, name := range []string{"skills", "golden", "skilldrill.yaml"} {
				Expect(os.Rename(name, "moved/"+name)).To(Succeed())
			}
			GinkgoT().Chdir("moved")
		}),
		Entry(nil, "baseline rewritten", func() {
			write("skilldrill.yaml", "baseline: baseline.json\n")
			w.run(e, "--save-baseline", "baseline.json")
			commitAll()
			w.run(e, "--save-baseline", "baseline.json", "--repeat", "2")
		}),
	)

	It("needs no acceptance for new cases or a stricter gate", func() {
		writeCases(12, "refunds")
		edit("skilldrill.yaml", "60%", "90%")
		Expect(run()).To(exitWith(exitPass))
	})

	It("needs no acceptance for a project that is new", func() {
		Expect(os.Mkdir("second", 0o755)).To(Succeed())
		GinkgoT().Chdir("second")
		writeSkill("skills/refunds", "Returns money.")
		writeCases(5, "refunds")
		Expect(run()).To(exitWith(exitPass))
	})

	It("needs acceptance for a switch of model only when skills change with it", func() {
		useModel := func(id string) {
			write("skilldrill.yaml", fmt.Sprintf("models: {m: {model: %s, base_url: %q}}\n", id, e.url))
		}
		useModel("small")
		commitAll()
		useModel("large")
		Expect(w.skilldrill("run", "--base", "HEAD")).To(exitWith(exitPass))
		edit("skills/refunds/SKILL.md", "money", "cash")
		Expect(w.skilldrill("run", "--base", "HEAD", "--format", "json").failed()).To(ConsistOf("model switched"))
	})

	Context("when a threshold is missed on both sides", func() {
		// rightOn answers only so many of each skill's ten requests.
		rightOn := func(count int) *endpoint {
			return serve(func(request modelstub.Request) modelstub.Reply {
				if last := request.Input[len(request.Input)-1]; int(last-'0') >= count {
					return modelstub.Reply{Text: "No."}
				}
				return perfect(request)
			})
		}
		saveBaseline := func(on *endpoint) {
			write("skilldrill.yaml", "baseline: baseline.json\n")
			Expect(w.run(on, "--save-baseline", "baseline.json", "--accept")).To(exitWith(exitPass))
			commitAll()
		}

		It("excuses a shortfall of the baseline file only while it gets no worse", func() {
			e = rightOn(7)
			saveBaseline(e)
			Expect(run()).To(exitWith(exitPass))
			e = rightOn(4)
			Expect(run().failed()).To(ContainElement("accuracy"))
		})

		It("only warns of a slight miss of a threshold that the baseline file met", func() {
			saveBaseline(rightOn(8))
			e = rightOn(7)
			Expect(run()).To(exitWith(exitPass))
			e = rightOn(4)
			Expect(run().failed()).To(ContainElement("accuracy"))
		})

		It("excuses nothing on the user's own router, whose code may be today's on both sides", func() {
			router := httptest.NewServer(http.HandlerFunc(func(reply http.ResponseWriter, _ *http.Request) {
				_, _ = reply.Write([]byte(`{"skills": ["refunds"]}`))
			}))
			DeferCleanup(router.Close)
			write("skilldrill.yaml", fmt.Sprintf("models: {mine: {url: %q}}\n", router.URL))
			commitAll()
			Expect(w.skilldrill("run", "--base", "HEAD", "--format", "json").failed()).To(ContainElement("accuracy"))
		})

		It("holds a model of another name to the baseline file", func() {
			saveBaseline(e)
			Expect(w.skilldrill("run", "--base", "HEAD", "--model", "openai:next", "--base-url", rightOn(4).url)).
				To(exitWith(exitFail))
		})

		It("excuses nothing if the ref was not read whole", func() {
			write(".gitignore", "skills/shipping\n")
			git("rm", "-rq", "--cached", "skills/shipping")
			gut()
			commitAll()
			Expect(run().failed()).To(ContainElement("refunds: accuracy"))
		})

		It("does not let a selection that does better than the rest fail the suite", func() {
			for _, name := range []string{"alpha", "bravo", "charlie", "delta", "echo", "foxtrot", "golf"} {
				writeSkill("skills/"+name, "Does things.")
				writeCases(10, name)
			}
			writeCases(60, "refunds")
			commitAll()
			edit("skills/refunds/SKILL.md", "money", "cash")
			Expect(run("--changed", "HEAD")).To(exitWith(exitPass))
		})
	})

	It("holds a new skill to the thresholds", func() {
		writeSkill("skills/weather", "Does things.")
		writeCases(5, "weather")
		Expect(run().failed()).To(ContainElement("weather: accuracy"))
	})

	It("does not blame a change for a skill that was already weak at the ref", func() {
		gut()
		commitAll()
		edit("skills/shipping/SKILL.md", "Tracks", "Follows")
		Expect(run().report()).To(And(HaveField("Verdict", "pass"), HaveField("Reason", ContainSubstring("known shortfalls: refunds"))))
	})

	DescribeTable("is green without a model only when nothing that it sees has changed", func(code int, path string) {
		write(path, "---\nname: refunds\ndescription: Returns money.\n---\nAnother body")
		Expect(run("--no-model")).To(exitWith(code))
		Expect(e.asked()).To(BeEmpty())
	},
		Entry("a file beside the project", exitPass, "notes.txt"),
		Entry("a body", exitNotMeasured, "skills/refunds/SKILL.md"),
		Entry("a skill's other file", exitNotMeasured, "skills/refunds/references/notes.txt"),
	)

	It("refuses what it cannot be combined with", func() {
		Expect(run("--shard", "1/2")).To(beRefused("--base refuses"))
		run()
		Expect(w.skilldrill("report", "--save-baseline", "baseline.json").Stderr).To(ContainSubstring("made with --base"))
		Expect(w.run(e, "--base", "nowhere")).To(beRefused(`git knows no commit "nowhere"`))
	})
})
