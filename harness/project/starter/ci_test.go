package starter_test

import (
	"context"
	"os"
	"os/exec"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/harness/project/starter"
	"github.com/skilldrill/skilldrill/internal/document"
)

func soundProject() files {
	return files{"skills/pdf/SKILL.md": pdfSkill, "cases.yaml": "cases: [{input: join these, expect: pdf}]"}
}

func initCI(uses ...string) starter.Outcome {
	GinkgoHelper()
	p, err := project.Open(project.Flags{}, noEnvironment)
	Expect(err).NotTo(HaveOccurred())
	outcome, err := starter.InitCI(context.Background(), p, uses, "")
	Expect(err).NotTo(HaveOccurred())
	return outcome
}

func workflowOf(use string) string { return ".github/workflows/skilldrill-" + use + ".yml" }

// passedBy maps each command of a workflow to the variables of its step.
func passedBy(use string) map[string][]string {
	GinkgoHelper()
	root, err := document.Read(workflowOf(use))
	Expect(err).NotTo(HaveOccurred())
	passed := map[string][]string{}
	for _, step := range root.Get("jobs").Fields[0].Value.Get("steps").Items {
		command := "run"
		if named := step.Get("with").Get("command"); named != nil {
			command = named.Text
		}
		if env := step.Get("env"); env != nil {
			for _, field := range env.Fields {
				passed[command] = append(passed[command], field.Key)
			}
		}
	}
	return passed
}

func httpSkill(name, scope string) string {
	return "name: " + name + "\ndescription: Calls the shop.\nauth: {scope: " + scope + "}\nexecutor:\n  http:\n" +
		"    url: http://127.0.0.1:9/a\n    headers: {Authorization: '${secret." + strings.ToUpper(name) + "}'}\n"
}

func skillCase(name string) string {
	return "skill: " + name + "\ncases: [{input: {}, expect: {state: DONE}}]"
}

const shopServer = "mcp_servers: {shop: {url: 'http://127.0.0.1:9/mcp', headers: {A: '${secret.SHOP_TOKEN}'}}}\n"

var _ = Describe("The secrets of a workflow", func() {
	DescribeTable("are passed and named",
		func(projectFile string, more files, want ...string) {
			enter(soundProject(), files{project.FileName: projectFile}, more)
			outcome := initCI("skill-change")
			Expect(outcome.Warnings).To(BeEmpty())
			Expect(passedBy("skill-change")["run"]).To(HaveExactElements(want))
			Expect(outcome.Next[0]).To(ContainSubstring("label skilldrill-accept"))
			Expect(strings.Join(outcome.Next[1:], "\n")).To(HaveSuffix(strings.Join(want, ", ")))
		},
		Entry("none, for builtin", "default_models: [builtin]\nmodels: {unused: {model: m}}", nil),
		Entry("for a model by name", "default_models: ['openai:m']", nil, "OPENAI_API_KEY"),
		Entry("for a shortlist's embeddings", `default_models: [a]
models:
  a: {model: m, api_key_env: CHAT_KEY, tiers: {shortlist: {size: 5, by: e}}}
  e: {model: m, api: embeddings, api_key_env: VECTOR_KEY}`, nil, "CHAT_KEY", "VECTOR_KEY"),
		Entry("for a router, but not the machine's own",
			"models: {a: {command: sh, env: [ROUTER_KEY, PATH, CI]}}", nil, "ROUTER_KEY"),
		Entry("for a server at a url", shopServer, nil, "SHOP_TOKEN"),
		Entry("for a server that is a program", "mcp_servers: {a: {command: sh, env: [PASSED, {B: '${secret.FILLED}'}]}}",
			nil, "FILLED", "PASSED"),
		Entry("for the skills that a case really calls", "{}", files{
			"skills/called/manifest.yaml": httpSkill("called", "read_only"), "skills/called/cases.yaml": skillCase("called"),
			"skills/writes/manifest.yaml": httpSkill("writes", "write"), "skills/writes/cases.yaml": skillCase("writes"),
			"skills/played/manifest.yaml": httpSkill("played", "read_only"), "skills/played/cases.yaml": skillCase("played"),
			"skills/unused/manifest.yaml": httpSkill("unused", "read_only"),
			"stubs.yaml":                  "routes: [{skill: played, replies: [{json: {}}]}]",
		}, "CALLED"),
	)

	It("go to each step that needs them, and to no other", func() {
		enter(soundProject(), files{project.FileName: shopServer + `default_models: [a]
release: {model: b}
models: {a: {model: m, api_key_env: A_KEY}, b: {model: m, api_key_env: B_KEY}}`})
		initCI("all")
		shop := []string{"SHOP_TOKEN"}
		Expect(passedBy("drift")).To(Equal(map[string][]string{"run": {"A_KEY", "SHOP_TOKEN"}}))
		Expect(passedBy("drill")).To(Equal(map[string][]string{"drill": shop}))
		Expect(passedBy("release")).To(Equal(map[string][]string{
			"skill status": shop, "run": {"A_KEY", "B_KEY", "SHOP_TOKEN"}, "drill": shop, "skill promote": shop,
		}))
		Expect(os.ReadFile(workflowOf("drill"))).To(ContainSubstring("== github.repository) && secrets.SHOP_TOKEN"))
	})

	It("include those of shared skills", func() {
		enter(soundProject(), files{
			project.FileName:                 "shared_skills: [{git: ./.upstream}]",
			".upstream/remote/manifest.yaml": httpSkill("remote", "read_only"),
			".upstream/remote/cases.yaml":    skillCase("remote"),
		})
		for _, args := range []string{"init -q", "add .", "-c user.name=a -c user.email=a@example.com commit -qm first"} {
			Expect(exec.Command("git", strings.Fields("-C .upstream "+args)...).Run()).To(Succeed())
		}
		Expect(initCI("skill-change").Next).To(ContainElement(ContainSubstring("commit skilldrill.lock")))
		Expect(passedBy("skill-change")["run"]).To(Equal([]string{"REMOTE"}))
	})

	It("have names that GitHub allows", func() {
		enter(soundProject(), files{project.FileName: "mcp_servers: {a: {command: sh, env: [GITHUB_PAT, GITHUB_TOKEN]}}"})
		Expect(initCI("drift").Next).To(ConsistOf(HaveSuffix("secrets: SKILLDRILL_GITHUB_PAT")))
		Expect(os.ReadFile(workflowOf("drift"))).To(ContainSubstring("GITHUB_PAT: ${{ secrets.SKILLDRILL_GITHUB_PAT }}"))
	})

	It("are named when a workflow that exists lacks them", func() {
		enter(soundProject())
		initCI("skill-change")
		files{project.FileName: shopServer}.write()
		Expect(initCI("skill-change").Warnings).To(ConsistOf(ContainSubstring("does not pass SHOP_TOKEN")))
	})
})

var _ = Describe("A gate that would measure nothing", func() {
	DescribeTable("gets a warning",
		func(use string, changes files, why string) {
			enter(soundProject(), changes)
			Expect(initCI(use).Warnings).
				To(ContainElement(And(ContainSubstring("would measure nothing"), ContainSubstring(why))))
		},
		Entry(nil, "skill-change", files{"cases.yaml": "cases: []"}, "no cases"),
		Entry(nil, "gitlab", files{"cases.yaml": "cases: [{input: hello, expect: no_skill}]"}, "no case expects a skill"),
		Entry(nil, "skill-change", files{"cases.yaml": "cases: [{input: hello, expect: pfd}]"}, "pfd"),
		Entry(nil, "skill-change", files{project.FileName: "baseline: gone.json"}, "gone.json is missing"),
		Entry(nil, "release", files{"cases.yaml": "cases: []", "skills/pdf/evals/evals.json": pdfEvals}, "weak labels"),
		Entry(nil, "drift", nil, "needs a baseline"),
		Entry(nil, "drift", nil, "builtin never drifts"),
		Entry(nil, "drill", nil, "an executor"),
		Entry(nil, "release", nil, "release.model"),
	)

	It("gets none for weak labels where the base is measured too", func() {
		enter(soundProject(), files{"cases.yaml": "cases: []", "skills/pdf/evals/evals.json": pdfEvals})
		Expect(initCI("skill-change", "gitlab").Warnings).To(BeEmpty())
	})

	It("gets one for the samples", func() {
		enter()
		initialise()
		Expect(initCI("skill-change").Warnings).To(ConsistOf(ContainSubstring("the only cases are the samples")))
	})
})
