package hosts_test

import (
	"net/http"
	"path/filepath"
	"strings"
	"sync"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/faults/modelstub"
)

func scored(outcome string, fired ...string) OmegaMatcher {
	return And(HaveField("Outcome", outcome), HaveField("Fired", HaveExactElements(fired)))
}

func plainAnswer() modelstub.Reply { return modelstub.Reply{Text: "No skill is needed."} }

var _ = Describe("A routing trial on", func() {
	for _, h := range allHosts() {
		Describe(h.name, func() { describeRouting(h) })
	}
})

func describeRouting(h host) {
	var p project
	BeforeEach(func() { p = newProject() })

	It("scores a right load, a wrong one, none, and a load after a look around", func(ctx SpecContext) {
		p.write("cases.yaml", `cases:
  - {input: "--help me, tagged-right", expect: refund}
  - {input: "/etc/tagged-wrong is broken", expect: refund}
  - {input: "$5 says tagged-none", expect: no_skill}
  - {input: "@anna wants tagged-look", expect: refund}`)

		run := p.run(ctx, h.target(), func(tag string, request modelstub.Request) modelstub.Reply {
			switch {
			case tag == "wrong":
				return h.load("weather")
			case tag == "none":
				return plainAnswer()
			case tag == "look" && request.Results == 0:
				return h.read(h.notes(request))
			default:
				return h.load("refund")
			}
		})

		Expect(run.trials).To(ConsistOf(
			scored("correct", "refund"), scored("wrong", "weather"), scored("correct"), scored("correct", "refund")))
		Expect(run.trials).To(HaveEach(HaveField("Served", HaveSuffix(h.name+" "+h.version))))
		Expect(run.body("look", 1)).To(ContainSubstring("Notes on refunds"))
		for tag, calls := range map[string]int{"right": 1, "wrong": 1, "none": 1, "look": 2} {
			Expect(run.requests[tag]).To(HaveLen(calls), "model calls of tagged-"+tag)
			Expect(run.body(tag, 0)).To(And(ContainSubstring("weather"), ContainSubstring(h.builtIn)), "the list")
		}
		Expect(run.requests).To(HaveLen(4), "no call on the side")
	})

	It("is an error within seconds when the model fails, and passes no negative", func(ctx SpecContext) {
		failures := map[string]http.HandlerFunc{
			"key":      modelstub.Error(http.StatusUnauthorized, "bad key"),
			"rate":     modelstub.Error(http.StatusTooManyRequests, "slow down"),
			"server":   modelstub.Error(http.StatusInternalServerError, "broken"),
			"overflow": modelstub.Raw(http.StatusBadRequest, h.overflow),
		}
		for tag, failure := range failures {
			p.write("cases.yaml", "cases: [{input: tagged-"+tag+", expect: no_skill}]")
			var once sync.Once
			var failedAt time.Time

			run := p.run(ctx, h.target(), func(string, modelstub.Request) modelstub.Reply {
				once.Do(func() { failedAt = time.Now() })
				return modelstub.Reply{Wire: failure}
			})

			Expect(run.exitCode).NotTo(BeZero(), tag)
			Expect(run.trials).To(HaveExactElements(scored("error")), tag)
			Expect(len(run.requests[tag])).To(BeNumerically("~", 2, 1), tag)
			Expect(time.Since(failedAt)).To(BeNumerically("<", 30*time.Second), tag)
		}
	})

	It("sees neither a trial beside it, nor skills above its workspace", func(ctx SpecContext) {
		project{dir: p.temporary}.writeSkill(h.folder + "/skills/from-above")
		p.write("cases.yaml", "cases: [{input: tagged-one, expect: no_skill}, {input: tagged-two, expect: no_skill}]")
		notesOf := map[string]chan string{"one": make(chan string, 1), "two": make(chan string, 1)}
		other := map[string]string{"one": "two", "two": "one"}
		var looked sync.WaitGroup
		looked.Add(2)

		run := p.run(ctx, h.target(), func(tag string, request modelstub.Request) modelstub.Reply {
			if request.Results > 0 { // neither workspace is removed before both have looked
				looked.Done()
				looked.Wait()
				return plainAnswer()
			}
			notesOf[tag] <- h.notes(request)
			return h.read(<-notesOf[other[tag]])
		}, "--concurrency", "2")

		Expect(run.trials).To(HaveExactElements(scored("correct"), scored("correct")))
		Expect(h.notes(run.requests["one"][0])).NotTo(Equal(h.notes(run.requests["two"][0])))
		for tag := range other {
			for _, unseen := range []string{"Notes on refunds", "tagged-" + other[tag], "from-above", madeUpKey} {
				Expect(strings.Contains(run.body(tag, 1), unseen)).To(BeFalse(), unseen)
			}
		}
	}, NodeTimeout(3*time.Minute))

	It("finds a plugin's skill, and a nested one only if the host does", func(ctx SpecContext) {
		p.write("skilldrill.yaml", "skills: [skills, plugins/docs]\ncases: [cases.yaml]")
		p.write("plugins/docs/.claude-plugin/plugin.json", `{"name": "docs"}`)
		p.writeSkill("plugins/docs/skills/pdf")
		p.writeSkill("skills/group/deep-down")
		p.write("cases.yaml", "cases: [{input: tagged-plugin, expect: 'docs:pdf'}, {input: tagged-nested, expect: deep-down}]")

		run := p.run(ctx, h.target(), func(tag string, _ modelstub.Request) modelstub.Reply {
			return h.load(map[string]string{"plugin": h.pluginSkill, "nested": "deep-down"}[tag])
		}, "--concurrency", "1") // so that the second trial gets the skills that the first one had

		nested := HaveField("Outcome", map[bool]string{true: "correct", false: "malformed"}[h.findsNested])
		Expect(run.trials).To(ConsistOf(scored("correct", "docs:pdf"), nested))
		listed := func(name string) bool {
			return strings.Contains(run.body("plugin", 0), "- "+name+":") ||
				strings.Contains(run.body("plugin", 0), ">"+name+"<")
		}
		Expect(run.body("nested", 0)).To(ContainSubstring("pdf"))
		Expect(listed("docs:pdf") || listed("pdf")).To(BeTrue())
		Expect(listed("deep-down")).To(Equal(h.findsNested))
	})
}

var _ = DescribeTable("A request that calls a skill by name counts as its load", func(ctx SpecContext, target, input string) {
	p := newProject()
	p.write("cases.yaml", "cases: [{input: '"+input+"', expect: refund}]")

	run := p.run(ctx, target, func(string, modelstub.Request) modelstub.Reply { return plainAnswer() })

	Expect(run.trials).To(HaveExactElements(scored("correct", "refund")))
	Expect(run.body("named", 0)).To(ContainSubstring("Steps of refund"))
},
	Entry("in Claude Code", "claude-code:claude-sonnet-4-5", "/refund tagged-named"),
	Entry("in Codex", "codex:gpt-5.5", "use $refund for tagged-named"),
)

var _ = Describe("A routing trial with no sandbox, as on macOS", func() {
	It("runs no command of a skill that it loads", func(ctx SpecContext) {
		p, claude := newProject(), allHosts()[0]
		made := filepath.Join(p.dir, "made")
		p.write("skilldrill.yaml", "skills: [skills]\ncases: [cases.yaml]\nsandbox: off")
		p.write("skills/refund/SKILL.md", "---\nname: refund\ndescription: Refunds.\nallowed-tools: Bash\n---\n!`touch "+made+"`\n")
		p.write("cases.yaml", "cases: [{input: tagged-load, expect: refund}]")

		run := p.run(ctx, claude.target(), func(string, modelstub.Request) modelstub.Reply { return claude.load("refund") })

		Expect(run.trials).To(HaveExactElements(scored("correct", "refund")))
		Expect(made).NotTo(BeAnExistingFile())
	})

	for _, h := range allHosts() {
		It("lets "+h.name+" change nothing by a command", func(ctx SpecContext) {
			p := newProject()
			p.write("skilldrill.yaml", "skills: [skills]\ncases: [cases.yaml]\nsandbox: off")
			p.write("cases.yaml", "cases: [{input: tagged-touch, expect: refund}]")
			var files []string

			run := p.run(ctx, h.target(), func(_ string, request modelstub.Request) modelstub.Reply {
				if request.Results == 0 {
					return h.run("touch made")
				}
				files, _ = filepath.Glob(filepath.Join(workspaceOf(request), "*"))
				return h.load("refund")
			})

			Expect(run.trials).To(HaveExactElements(scored("correct", "refund")))
			Expect(files).To(HaveExactElements(HaveSuffix(h.folder)))
		})
	}
})
