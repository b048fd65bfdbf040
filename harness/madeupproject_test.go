package harness_test

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/harness"
	"github.com/skilldrill/skilldrill/harness/project"
)

// madeUpProject is a git repository of skills and cases, with a model to run them on.
type madeUpProject struct {
	random   *rand.Rand
	dir      string
	cases    []int // routing cases of each skill
	executed int   // cases that run the first skill, or a workflow around it
	builtin  bool
	model    *madeUpModel
	server   *httptest.Server
	clock    int64
}

// upTo draws from 1 to most. Small numbers are the likelier, since they hold the hard corners.
func upTo(random *rand.Rand, most int) int {
	return int(math.Pow(float64(most+1), random.Float64()))
}

func newMadeUpProject(seed uint64, shape func(*madeUpProject)) *madeUpProject {
	p := &madeUpProject{random: rand.New(rand.NewPCG(seed, 2027)), dir: GinkgoT().TempDir()}
	p.model = &madeUpModel{seed: seed, asked: map[string]uint64{}}
	shape(p)
	p.server = httptest.NewServer(p.model)
	p.useModel("usual")
	for skill, count := range p.cases {
		p.describe(skill, "Handles "+topicOf(skill)+".", "Answer")
		p.writeCases(fmt.Sprint(skill), skill, topicOf(skill), count)
	}
	p.writeWorkflow("good")
	var executed strings.Builder
	for i := range p.executed {
		subject := "skill: s0"
		if p.builtin {
			subject = "workflow: flow, stubs: {ask: {data: {answer: stubbed}}}"
		}
		fmt.Fprintf(&executed, "- {id: e%d, %s, input: {q: q%d}, expect: {output: {answer: good}}}\n", i, subject, i)
	}
	if p.executed > 0 {
		p.write("golden/executed.yaml", executed.String())
	}
	p.write(".gitignore", "baseline.json\n")
	for _, arguments := range []string{"init -q", "add -A", "-c user.name=a -c user.email=a@example.com commit -qm first"} {
		git := exec.CommandContext(context.Background(), "git", strings.Fields(arguments)...)
		git.Dir, git.Env = p.dir, []string{"GIT_CONFIG_NOSYSTEM=1", "PATH=" + os.Getenv("PATH")}
		Expect(git.CombinedOutput()).To(BeEmpty())
	}
	return p
}

func anyShape(p *madeUpProject) {
	p.cases = make([]int, upTo(p.random, 60))
	most := upTo(p.random, 30)
	for i := range p.cases {
		p.cases[i] = 1 + p.random.IntN(most)
	}
	kind := p.random.IntN(4)
	p.builtin, p.model.noisy = kind == 0, kind > 1
	p.executed = p.random.IntN(2) * upTo(p.random, 12)
}

func (p *madeUpProject) String() string {
	return fmt.Sprintf("cases %v, %d executed, builtin %t, noisy %t", p.cases, p.executed, p.builtin, p.model.noisy)
}

// topicOf is a word that shares no run of letters with another skill's.
func topicOf(skill int) string {
	random, letters := rand.New(rand.NewPCG(uint64(skill), 1)), make([]byte, 9)
	for i := range letters {
		letters[i] = "bcdfghjklmnpqrtvwxz"[random.IntN(19)]
	}
	return string(letters)
}

func (p *madeUpProject) write(name, text string) {
	path := filepath.Join(p.dir, name)
	Expect(os.MkdirAll(filepath.Dir(path), 0o755)).To(Succeed())
	Expect(os.WriteFile(path, []byte(text), 0o644)).To(Succeed())
}

func (p *madeUpProject) useModel(id string) {
	models := fmt.Sprintf("{m: {model: %s, base_url: %q}}", id, p.server.URL+"/v1")
	if p.builtin {
		models = "{}"
	}
	p.write("skilldrill.yaml", "models: "+models+"\n")
}

func (p *madeUpProject) describe(skill int, description, prompt string) {
	p.write(fmt.Sprintf("skills/s%d/manifest.yaml", skill), fmt.Sprintf(`name: s%d
description: %s
input_schema: {type: object}
output_schema: {type: object, required: [answer]}
executor: {model: {prompt: "%s ${input.q}"}}
`, skill, description, prompt))
}

func (p *madeUpProject) writeWorkflow(answer string) {
	if p.builtin && p.executed > 0 {
		p.write("workflows/flow.yaml", "name: flow\nsteps: [{id: ask, skill: s0, inputs: {q: q}}]\noutput: {answer: "+answer+"}\n")
	}
}

func (p *madeUpProject) writeCases(file string, skill int, topic string, count int) {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, "- {id: c%s-%d, input: %s %d, expect: s%d}\n", file, i, topic, i, skill)
	}
	p.write("golden/"+file+".yaml", text.String())
}

func (p *madeUpProject) now() time.Time {
	p.clock++
	return time.Unix(p.clock, 0)
}

func (p *madeUpProject) baseline() string { return filepath.Join(p.dir, "baseline.json") }

func noEnvironment(string) string { return "" }

// run is `skilldrill run`, with whatever flags are set.
func (p *madeUpProject) run(ctx context.Context, flags ...func(*harness.Request)) *harness.Result {
	GinkgoHelper()
	request := harness.Request{Flags: project.Flags{Config: p.dir}}
	for _, set := range flags {
		set(&request)
	}
	plan, err := harness.NewPlan(ctx, request, noEnvironment, p.now())
	defer plan.Close() //nolint:staticcheck // a plan that failed is closed too
	Expect(err).NotTo(HaveOccurred())
	result, err := harness.Run(ctx, plan, harness.Hooks{})
	Expect(err).NotTo(HaveOccurred())
	return result
}

// save stores a baseline of three repeats, and accepts nothing.
func (p *madeUpProject) save(ctx context.Context) (*harness.Result, error) {
	result := p.run(ctx, func(r *harness.Request) { r.SaveBaseline, r.Repeat = p.baseline(), new(3) })
	_, err := harness.SaveBaseline(ctx, result, p.baseline())
	return result, err
}

func (p *madeUpProject) withBaseline(r *harness.Request) { r.Baseline = p.baseline() }

func onlyChanged(r *harness.Request) { r.Changed = "HEAD" }

func againstRef(r *harness.Request) { r.Base = "HEAD" }
