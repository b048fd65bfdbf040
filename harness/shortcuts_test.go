package harness_test

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/harness"
	"github.com/skilldrill/skilldrill/harness/gate"
	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/internal/simulationtest"
)

var breakages = map[string]func(p *madeUpProject, skill int){
	"a gutted description": func(p *madeUpProject, skill int) { p.describe(skill, "Does things.", "Answer") },
	"a vaguer description": func(p *madeUpProject, skill int) {
		p.describe(skill, "Handles "+topicOf(skill)+", perhaps.", "Answer")
	},
	"a description that takes one skill's requests": func(p *madeUpProject, skill int) {
		other := topicOf(p.random.IntN(len(p.cases)))
		p.describe(skill, "Handles "+topicOf(skill)+", and above all "+strings.Repeat(other+" ", 5), "Answer")
	},
	"a description that takes some of everyone's": func(p *madeUpProject, skill int) {
		p.describe(skill, "Handles "+topicOf(skill)+" and anything else.", "Answer")
	},
	"a ruined prompt or workflow": func(p *madeUpProject, _ int) {
		p.describe(0, "Handles "+topicOf(0)+".", "A ruined answer")
		p.writeWorkflow("bad")
	},
	"new cases that miss": func(p *madeUpProject, skill int) { p.writeCases("new", skill, "unheard", upTo(p.random, 50)) },
	"a worse model":       func(p *madeUpProject, _ int) { p.useModel("worse") },
}

var shortcuts = map[string]func(ctx context.Context, p *madeUpProject) *harness.Result{
	"a baseline": func(ctx context.Context, p *madeUpProject) *harness.Result { return p.run(ctx, p.withBaseline) },
	"--changed":  func(ctx context.Context, p *madeUpProject) *harness.Result { return p.run(ctx, onlyChanged) },
	"--base":     func(ctx context.Context, p *madeUpProject) *harness.Result { return p.run(ctx, againstRef) },
	"--changed with a baseline": func(ctx context.Context, p *madeUpProject) *harness.Result {
		return p.run(ctx, onlyChanged, p.withBaseline)
	},
	"--changed with --base": func(ctx context.Context, p *madeUpProject) *harness.Result {
		return p.run(ctx, onlyChanged, againstRef)
	},
	"saving the baseline again": func(ctx context.Context, p *madeUpProject) *harness.Result {
		_, _ = p.save(ctx) // it should be refused
		return p.run(ctx, p.withBaseline)
	},
	"--resume": func(ctx context.Context, p *madeUpProject) *harness.Result {
		p.run(ctx, p.withBaseline, func(r *harness.Request) { r.MaxCalls = new(upTo(p.random, 50)) })
		return p.run(ctx, p.withBaseline, func(r *harness.Request) { r.Resume = true })
	},
	"shards of --changed": func(ctx context.Context, p *madeUpProject) *harness.Result {
		return p.runInShards(ctx, onlyChanged, p.withBaseline)
	},
	"shards": func(ctx context.Context, p *madeUpProject) *harness.Result { return p.runInShards(ctx, p.withBaseline) },
}

func (p *madeUpProject) runInShards(ctx context.Context, flags ...func(*harness.Request)) *harness.Result {
	var shards []string
	for index := 1; index <= 2; index++ {
		shard := func(r *harness.Request) { r.Shard = record.Shard{Index: index, Count: 2} }
		shards = append(shards, p.run(ctx, append(flags, shard)...).Record)
	}
	opened, err := project.Open(project.Flags{Config: p.dir}, noEnvironment)
	Expect(err).NotTo(HaveOccurred())
	defer opened.Close()
	merged, err := harness.Merge(opened.Store(), shards, p.now())
	Expect(err).NotTo(HaveOccurred())
	plan, err := harness.PlanConfirmation(ctx, merged, opened, harness.Request{})
	Expect(err).NotTo(HaveOccurred())
	result, err := harness.Run(ctx, plan, harness.Hooks{})
	Expect(err).NotTo(HaveOccurred())
	return result
}

// clearlyFails reports whether the plain full run fails, and not by luck.
func (p *madeUpProject) clearlyFails(ctx context.Context, times int) bool {
	for range times {
		if p.run(ctx).Verdict.Status != gate.Fail {
			return false
		}
	}
	return true
}

// projectCount is how many projects a spec makes up. `make simulate` sets the number that the docs report.
func projectCount(usual int) uint64 {
	return uint64(max(simulationtest.Rounds()/4, usual))
}

var _ = Describe("A shortcut", Label("simulation"), func() {
	It("never passes what the full run clearly fails", func(ctx SpecContext) {
		var tried int
		var wrongPasses []string
		for seed := range projectCount(70) {
			p := newMadeUpProject(seed, anyShape)
			breakage := slices.Sorted(maps.Keys(breakages))[seed%uint64(len(breakages))]
			if first, err := p.save(ctx); err == nil && first.Verdict.Status == gate.Pass {
				breakages[breakage](p, p.random.IntN(len(p.cases)))
				if p.clearlyFails(ctx, 3) {
					tried++
					for _, name := range slices.Sorted(maps.Keys(shortcuts)) {
						// A full run that passes now and then by luck does not clearly fail.
						if shortcuts[name](ctx, p).Verdict.Status == gate.Pass && p.clearlyFails(ctx, 20) {
							wrongPasses = append(wrongPasses, fmt.Sprintf("seed %d (%s): %s passes %s", seed, p, name, breakage))
						}
					}
				}
			}
			p.server.Close()
		}
		AddReportEntry("result", fmt.Sprintf("%d broken projects, %d shortcuts each, %d wrong passes", tried, len(shortcuts), len(wrongPasses)))
		Expect(wrongPasses).To(BeEmpty())
		Expect(tried).To(BeNumerically(">", projectCount(70)/4))
	})

	It("does not resume a finished run when the model has got worse since", func(ctx SpecContext) {
		p := newMadeUpProject(1, func(p *madeUpProject) { p.cases = []int{10, 10} })
		defer p.server.Close()
		Expect(p.run(ctx).Verdict.Status).To(Equal(gate.Pass))
		p.model.degrade()
		Expect(p.run(ctx, func(r *harness.Request) { r.Resume = true }).Verdict.Status).To(Equal(gate.Fail))
	})

	DescribeTable("of --changed catches what the full run against a baseline catches", func(ctx SpecContext, breakage string) {
		var byFull, byBoth, asked float64
		for seed := range projectCount(60) / 10 {
			p := newMadeUpProject(seed, func(p *madeUpProject) { p.cases, p.model.noisy = slices.Repeat([]int{10}, 40), true })
			Expect(p.save(ctx)).Error().NotTo(HaveOccurred())
			breakages[breakage](p, p.random.IntN(len(p.cases)))
			if p.run(ctx, p.withBaseline).Verdict.Status == gate.Fail {
				partial := p.run(ctx, p.withBaseline, onlyChanged)
				if byFull, asked = byFull+1, asked+float64(len(partial.Run.Cases))/400; partial.Verdict.Status == gate.Fail {
					byBoth++
				}
			}
			p.server.Close()
		}
		AddReportEntry("result", fmt.Sprintf("%.0f of %.0f, asking %.0f%% of the cases", byBoth, byFull, 100*asked/byFull))
		Expect(byBoth / byFull).To(BeNumerically(">=", 0.95))
	},
		Entry(nil, "a vaguer description"),
		Entry(nil, "a description that takes one skill's requests"),
		Entry(nil, "a description that takes some of everyone's"),
	)
})
