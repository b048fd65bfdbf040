package release_test

import (
	"context"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/faults/modelstub"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness"
	"github.com/skilldrill/skilldrill/harness/gate"
	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/harness/release"
	"github.com/skilldrill/skilldrill/harness/release/stage"
)

func TestRelease(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "release")
}

const greetManifest = "skills/greet/manifest.yaml"

// enterGreeter moves into a new project that holds greet 1.0.0, with cases enough to promote it.
func enterGreeter() {
	GinkgoT().Chdir(GinkgoT().TempDir())
	useModel()
	writeGreet("1.0.0")
	write("skills/greet/cases.yaml", `cases: [{id: answers, input: {}, expect: {check: "output.by != ''"}}]`)
	for label, word := range map[string]string{"greet": "greet", "no_skill": "weather"} {
		var cases strings.Builder
		for i := range 10 {
			fmt.Fprintf(&cases, "- {input: %s %d, expect: %s}\n", word, i, label)
		}
		write("golden/"+label+".yaml", cases.String())
	}
}

// useModel sets a release model that calls greet where it should, except on the missed inputs.
func useModel(missed ...string) {
	server := httptest.NewServer(modelstub.Model(func(asked modelstub.Request) modelstub.Reply {
		if strings.HasPrefix(asked.Input, "greet") && !slices.Contains(missed, asked.Input) {
			return modelstub.Reply{Calls: []string{"greet"}}
		}
		return modelstub.Reply{Text: "No."}
	}))
	DeferCleanup(server.Close)
	write("skilldrill.yaml", "release: {model: hosted}\nmodels: {hosted: {model: stub, base_url: '"+server.URL+"/v1'}}")
}

func writeManifest(name, rest string) {
	write("skills/"+name+"/manifest.yaml", "name: "+name+"\ndescription: The "+name+" skill.\n"+rest+"\n")
}

func writeGreet(version string) {
	writeManifest("greet", fmt.Sprintf("version: %s\nexecutor: {transform: {by: v%[1]s}}", version))
}

func openProject() *project.Project {
	GinkgoHelper()
	p, err := project.Open(project.Flags{}, noVariables)
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(p.Close)
	return p
}

func runCases() gate.Status { return runWith(harness.Request{}) }

func runWith(request harness.Request) gate.Status {
	GinkgoHelper()
	plan, err := harness.NewPlan(context.Background(), request, noVariables, time.Now())
	Expect(err).NotTo(HaveOccurred())
	result, err := harness.Run(context.Background(), plan, harness.Hooks{})
	Expect(err).NotTo(HaveOccurred())
	return result.Verdict.Status
}

// ask requests a promotion, and returns the checks that stand in its way.
func ask(name string, to stage.Stage) []release.Check {
	GinkgoHelper()
	return askFor(release.Request{Skills: []string{name}, To: to})
}

// promoteToAll makes a canary that every task gets.
func promoteToAll() {
	GinkgoHelper()
	Expect(askFor(release.Request{Skills: []string{"greet"}, Rollout: stage.Rollout{Share: new(golden.OutOf(1, 1))}})).To(BeEmpty())
}

func askFor(request release.Request) []release.Check {
	GinkgoHelper()
	request.Act = release.Act{By: "ana", At: time.Now()}
	outcome, err := release.Promote(context.Background(), openProject(), request)
	Expect(err).NotTo(HaveOccurred())
	missing := slices.DeleteFunc(slices.Concat(outcome.Checks, outcome.Promotions[0].Checks), func(c release.Check) bool {
		return !c.Blocks()
	})
	Expect(outcome.Allowed).To(Equal(len(missing) == 0))
	return missing
}

func missingFor(name string) []release.Check { return ask(name, "") }

func promoteGreet(to stage.Stage) {
	GinkgoHelper()
	Expect(ask("greet", to)).To(BeEmpty())
}

// shipGreet runs the cases, and takes greet straight to live.
func shipGreet() {
	GinkgoHelper()
	Expect(runCases()).To(Equal(gate.Pass))
	promoteGreet(stage.Live)
}

func lack(name string, words ...string) OmegaMatcher {
	return ContainElement(And(HaveField("Name", name), HaveField("Detail", contain(words...))))
}

func stagesOf(name string) *stage.Skill {
	GinkgoHelper()
	file, err := stage.Read(".", "")
	Expect(err).NotTo(HaveOccurred())
	return file.Skills[name]
}

func write(path, text string) {
	GinkgoHelper()
	Expect(os.MkdirAll(filepath.Dir(path), 0o755)).To(Succeed())
	Expect(os.WriteFile(path, []byte(text), 0o644)).To(Succeed())
}

func read(path string) string {
	GinkgoHelper()
	text, err := os.ReadFile(path)
	Expect(err).NotTo(HaveOccurred())
	return string(text)
}

func edit(path, old, replacement string) {
	GinkgoHelper()
	Expect(read(path)).To(ContainSubstring(old))
	write(path, strings.Replace(read(path), old, replacement, 1))
}

func contain(texts ...string) OmegaMatcher {
	matchers := make([]OmegaMatcher, len(texts))
	for i, text := range texts {
		matchers[i] = ContainSubstring(text)
	}
	return And(matchers...)
}

func noVariables(string) string { return "" }
