package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"

	"github.com/skilldrill/skilldrill/harness/compare"
	"github.com/skilldrill/skilldrill/harness/gate"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/summary"
)

const shopSkills = `skills:
  - {name: invoices, description: Sends copies of bills and receipts.}
  - {name: refunds, description: Returns money for faulty goods.}
  - {name: shipping, description: Tracks parcels on their way.}
`

// workspace is an empty current folder, with an environment and a clock of its own.
type workspace struct {
	env   map[string]string
	ticks atomic.Int64
}

func newWorkspace() *workspace {
	GinkgoT().Chdir(GinkgoT().TempDir())
	return &workspace{env: map[string]string{}}
}

// newShop holds shopSkills and 16 cases: four for each skill, and four for none.
func newShop() *workspace {
	w := newWorkspace()
	write("skills.yaml", shopSkills)
	writeCases(4, "invoices", "refunds", "shipping", "no_skill")
	return w
}

// writeCases writes cases such as refunds-1, whose input "refunds 1" begins with the right answer.
func writeCases(each int, labels ...string) {
	for _, label := range labels {
		text := "cases:\n"
		for i := 1; i <= each; i++ {
			text += fmt.Sprintf("  - {id: %[1]s-%[2]d, input: %[1]s %[2]d, expect: %[1]s}\n", label, i)
		}
		write("golden/"+label+".yaml", text)
	}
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

func latestRecord() *record.Run {
	GinkgoHelper()
	run, err := record.Store{Dir: record.StateDir}.Open("latest")
	Expect(err).NotTo(HaveOccurred())
	return run
}

// outcome is what a user sees of a command.
type outcome struct {
	Code           int
	Stdout, Stderr string
}

func (w *workspace) skilldrill(args ...string) outcome {
	var stdout, stderr strings.Builder
	code := execute(context.Background(), args, &world{
		stdout: &stdout, stderr: &stderr,
		getenv: func(name string) string { return w.env[name] },
		now:    func() time.Time { return time.Unix(1_700_000_000+w.ticks.Add(1), 0) },
	})
	return outcome{code, stdout.String(), stderr.String()}
}

// run runs the cases on an endpoint, and asks for JSON unless the flags say otherwise.
func (w *workspace) run(e *endpoint, flags ...string) outcome {
	return w.skilldrill(append(e.runArgs(), flags...)...)
}

type report struct {
	Verdict, Reason   string
	Finished, Partial bool
	Skills            int
	Notes             []string
	Selection         record.Selection
	Models            []summary.Model
	Comparison        *compare.Comparison
	Gates             []gate.Gate
}

func (o outcome) report() report {
	GinkgoHelper()
	var r report
	Expect(json.Unmarshal([]byte(o.Stdout), &r)).To(Succeed(), "%+v", o)
	return r
}

func (o outcome) model() summary.Model {
	GinkgoHelper()
	return o.report().Models[0]
}

// failed lists the titles of the gates that failed.
func (o outcome) failed() (titles []string) {
	GinkgoHelper()
	for _, g := range o.report().Gates {
		if g.Status == gate.Fail {
			titles = append(titles, g.Title())
		}
	}
	return titles
}

// figures are a run's results, without what it took to get them.
func (o outcome) figures() []any {
	GinkgoHelper()
	r := o.report()
	for i := range r.Models {
		r.Models[i].Spending = summary.Spending{}
	}
	return []any{o.Code, r.Verdict, r.Reason, r.Models, r.Gates}
}

func exitWith(code int) types.GomegaMatcher {
	return WithTransform(func(o outcome) string { return fmt.Sprintf("exit %d\n%s%.3000s", o.Code, o.Stderr, o.Stdout) }, HavePrefix("exit %d\n", code))
}

func contain(texts ...string) types.GomegaMatcher {
	matchers := make([]types.GomegaMatcher, len(texts))
	for i, text := range texts {
		matchers[i] = ContainSubstring(text)
	}
	return And(matchers...)
}

// beRefused matches bad input: exit 2, no result, and these words in the errors.
func beRefused(words ...string) types.GomegaMatcher {
	return And(exitWith(exitBadInput), HaveField("Stdout", BeEmpty()), HaveField("Stderr", contain(words...)))
}

func count(hits, total int) types.GomegaMatcher {
	return And(HaveField("Hits", hits), HaveField("Total", total))
}
