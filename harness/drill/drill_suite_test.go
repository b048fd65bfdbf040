package drill_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/sandbox"
	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/faults"
	"github.com/skilldrill/skilldrill/harness"
	"github.com/skilldrill/skilldrill/harness/drill"
	"github.com/skilldrill/skilldrill/harness/gate"
	"github.com/skilldrill/skilldrill/harness/record"
)

func TestDrill(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "drill")
}

const (
	stockFile   = "skills/get_stock/manifest.yaml"
	orderFile   = "skills/place_order/manifest.yaml"
	restockFile = "workflows/restock.yaml"
)

// enterStore moves into a copy of a sound project: a read and then a write, with no stubs and no cases.
func enterStore() {
	dir := GinkgoT().TempDir()
	Expect(os.CopyFS(dir, os.DirFS("testdata/store"))).To(Succeed())
	GinkgoT().Chdir(dir)
}

type option func(*drill.Request)

func withID(id string) option { return func(r *drill.Request) { r.Filter.IDs = []string{id} } }

func withSkill(name string) option {
	return func(r *drill.Request) { r.Filter.Skills = []string{name} }
}

func withSeed(seed uint64) option { return func(r *drill.Request) { r.Seed = seed } }

func withFault(text string) option {
	fault, err := faults.Parse(text)
	Expect(err).NotTo(HaveOccurred())
	return func(r *drill.Request) { r.Faults = append(r.Faults, fault) }
}

type result struct {
	ID     string
	Status gate.Status
	transcript.Drill
}

type report struct {
	Verdict   gate.Status
	Results   []result
	Undrilled []record.Undrilled
	traces    map[string]*engine.Trace // of the drills that did not pass
}

func runDrills(options ...option) report {
	GinkgoHelper()
	request := drill.Request{Seed: 1}
	for _, set := range options {
		set(&request)
	}
	plan, err := drill.NewPlan(context.Background(), request, noVariables, time.Now())
	DeferCleanup(plan.Close)
	Expect(err).NotTo(HaveOccurred())
	judged, err := harness.Run(context.Background(), &plan.Plan, harness.Hooks{})
	Expect(err).NotTo(HaveOccurred())
	got := report{Verdict: judged.Verdict.Status, Undrilled: judged.Run.Drills.Undrilled}
	got.traces = map[string]*engine.Trace{}
	for _, trial := range judged.Run.Trials {
		got.traces[trial.Case] = trial.Task
	}
	for _, g := range judged.Verdict.Gates {
		if g.Drill != nil {
			got.Results = append(got.Results, result{g.Case, g.Status, *g.Drill})
		}
	}
	return got
}

func haveVerdict(status gate.Status) OmegaMatcher { return HaveField("Verdict", status) }

func (r report) drill(id string) (found result) {
	GinkgoHelper()
	Expect(r.Results).To(ContainElement(HaveField("ID", id), &found))
	return found
}

func (r report) statuses() map[string]gate.Status {
	statuses := map[string]gate.Status{}
	for _, one := range r.Results {
		statuses[one.ID] = one.Status
	}
	return statuses
}

// findings are a drill's, each as "severity verdict path:line: detail; fix".
func (r report) findings(id string) (lines []string) {
	GinkgoHelper()
	for _, f := range r.drill(id).Findings {
		lines = append(lines, fmt.Sprintf("%s %s %s: %s; %s", f.Severity, f.Verdict, f.At, f.Detail, f.Fix))
	}
	return lines
}

func setExecutor(path, executor string) {
	GinkgoHelper()
	before, _, _ := strings.Cut(read(path), "  http:")
	write(path, before+executor)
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

func skipWithoutSandbox() {
	process, err := sandbox.Start(exec.Command("true"), sandbox.Policy{Confined: true, Ports: []int{1}})
	if errors.Is(err, sandbox.ErrUnavailable) {
		Skip(err.Error())
	}
	Expect(err).NotTo(HaveOccurred())
	Expect(process.Wait()).To(Succeed())
}
