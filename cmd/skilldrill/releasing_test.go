package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/harness/release"
	"github.com/skilldrill/skilldrill/harness/release/stage"
)

const greetManifest = "skills/greet/manifest.yaml"

// newGreeter holds greet 1.0.0, a transform that tells its version, with cases enough to promote it on builtin.
func newGreeter() *workspace {
	w := newWorkspace()
	write("skilldrill.yaml", "release: {model: builtin}\n")
	writeGreet("1.0.0")
	write("skills/greet/cases.yaml", "cases: [{id: answers, input: {}, expect: {check: \"output.by != ''\"}}]")
	writeCases(10, "greet", "no_skill")
	write("golden/no_skill.yaml", strings.ReplaceAll(read("golden/no_skill.yaml"), "input: no_skill", "input: weather")) // builtin would match "skill"
	return w
}

func writeGreet(version string) {
	GinkgoHelper()
	writeManifest("greet", fmt.Sprintf("version: %s\nexecutor: {transform: {by: v%[1]s}}", version))
}

// onModel makes an endpoint the release model.
func onModel(e *endpoint, rest string) {
	write("skilldrill.yaml", "release: {model: hosted}\nmodels: {hosted: {model: stub, base_url: '"+e.url+"'}}\n"+rest)
}

func (w *workspace) promote(args ...string) outcome {
	return w.skilldrill(append([]string{"skill", "promote", "--format", "json"}, args...)...)
}

func (w *workspace) must(args ...string) outcome {
	GinkgoHelper()
	got := w.skilldrill(args...)
	Expect(got).To(exitWith(exitPass))
	return got
}

// ship runs the cases, and takes the skills straight to live.
func (w *workspace) ship(names ...string) {
	GinkgoHelper()
	w.must("run")
	w.must(append([]string{"skill", "promote", "--to", "live"}, names...)...)
}

func (w *workspace) shipGreet(versions ...string) {
	GinkgoHelper()
	for _, version := range versions {
		writeGreet(version)
		w.ship("greet")
	}
}

// served runs a real task, and returns who answered it.
func (w *workspace) served(args ...string) any {
	GinkgoHelper()
	got := w.start(args...)
	Expect(got).To(exitWith(exitPass))
	Expect(got.trace().Output).To(HaveKey("by"))
	return got.trace().Output.(map[string]any)["by"]
}

// missing lists the checks behind a refusal.
func (o outcome) missing() []release.Check {
	GinkgoHelper()
	Expect(o).To(exitWith(exitFail))
	var answer release.Outcome
	Expect(json.Unmarshal([]byte(o.Stdout), &answer)).To(Succeed())
	for _, m := range answer.Promotions {
		answer.Checks = append(answer.Checks, m.Checks...)
	}
	return slices.DeleteFunc(answer.Checks, func(c release.Check) bool { return !c.Blocks() })
}

func lack(name string, words ...string) OmegaMatcher {
	return ContainElement(And(HaveField("Name", name), HaveField("Detail", contain(words...))))
}

// obey runs the commands that a refusal prints, each once.
func (w *workspace) obey(missing []release.Check) {
	GinkgoHelper()
	var done []string
	for _, check := range missing {
		if Expect(check.Command).To(HavePrefix("skilldrill "), check.Detail); !slices.Contains(done, check.Command) {
			done = append(done, check.Command)
			w.must(strings.Fields(check.Command)[1:]...)
		}
	}
}

func stagesOf(name, environment string) *stage.Skill {
	GinkgoHelper()
	file, err := stage.Read(".", environment)
	Expect(err).NotTo(HaveOccurred())
	return file.Skills[name]
}

func failWith(words ...string) OmegaMatcher {
	return And(exitWith(exitFail), WithTransform(func(o outcome) string { return strings.Join(strings.Fields(o.Stdout), " ") }, contain(words...)))
}
