package lift_test

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/harness"
	"github.com/skilldrill/skilldrill/harness/lift"
	"github.com/skilldrill/skilldrill/harness/target"
	"github.com/skilldrill/skilldrill/internal/simulationtest"
)

func draw(seed ...any) float64 {
	return rand.New(rand.NewChaCha8(sha256.Sum256(fmt.Appendln(nil, seed...)))).Float64()
}

// simulated always loads the skill if it is there. Without it, it is right from 20% to 70% of the time, by the case.
// One trial in twenty is an error.
func simulated(gain float64) func(*target.Config) []*target.Target {
	try := func(_ context.Context, variant *target.Variant, job target.Job) (t transcript.Transcript, err error) {
		if draw("error", job.ID, variant.Name, job.Repeat) < 0.05 {
			return t, errors.New("an outage")
		}
		chance := 0.2 + 0.5*draw("difficulty", job.ID)
		if name := job.Task.Target; variant.Skill(name) != nil {
			chance += gain
			t.Conversation = transcript.Conversation{{Role: model.Assistant, Calls: []transcript.ToolCall{{Name: name, Skills: []string{name}}}}}
		}
		if t.Work = (&transcript.Work{}); draw("answer", job.ID, variant.Name, job.Repeat) < chance {
			t.Work.Answer = "Right"
		}
		return t, nil
	}
	definition := target.Definition{Name: "simulated", Kind: "simulated", Traits: target.Traits{Noisy: true}}
	return func(*target.Config) []*target.Target {
		return []*target.Target{{Definition: definition, Open: target.Stateless(try)}}
	}
}

// shareOfGains runs many skills that are all alike, and returns the share of them for which lift claims a gain.
func shareOfGains(ctx context.Context, gain float64, cases, repeat int) float64 {
	skills := max(simulationtest.Rounds()/5, 200)
	GinkgoT().Chdir(GinkgoT().TempDir())
	var text strings.Builder
	for i := range skills {
		name := fmt.Sprint("s", i)
		Expect(os.MkdirAll("skills/"+name, 0o755)).To(Succeed())
		Expect(os.WriteFile("skills/"+name+"/SKILL.md", []byte("---\nname: "+name+"\ndescription: Helps.\n---\nHelp."), 0o644)).To(Succeed())
		for j := range cases {
			fmt.Fprintf(&text, "- {id: %s-%d, skill: %[1]s, input: %[1]s %[2]d, expect: {calls: [%[1]s], answer: Right}}\n", name, j)
		}
	}
	Expect(os.WriteFile("cases.yaml", []byte(text.String()), 0o644)).To(Succeed())
	request := harness.Request{Targets: simulated(gain)}
	request.Repeat = &repeat
	plan, err := lift.NewPlan(ctx, request, nil, func(string) string { return "" }, time.Unix(1, 0))
	DeferCleanup(plan.Close)
	Expect(err).NotTo(HaveOccurred())
	_, err = harness.Run(ctx, plan.Plan, harness.Hooks{})
	Expect(err).NotTo(HaveOccurred())
	lifts, gains := plan.Lifts(), 0.0
	Expect(lifts).To(HaveLen(skills))
	for _, s := range lifts {
		if s.Effect == lift.Gain {
			gains++
		}
	}
	AddReportEntry("gains", fmt.Sprintf("%v of %d at a gain of %v, %d cases and %d repeats", gains, skills, gain, cases, repeat))
	return gains / float64(skills)
}

var _ = Describe("Lift in simulation", Label("simulation"), func() {
	DescribeTable("claims a gain for a useless skill at most 5% of the time", func(ctx SpecContext, cases, repeat int) {
		Expect(shareOfGains(ctx, 0, cases, repeat)).To(BeNumerically("<=", 0.05))
	}, Entry(nil, 5, 1), Entry(nil, 10, 3), Entry(nil, 30, 1), Entry(nil, 30, 3))

	It("mostly finds a gain of 30 points on 30 cases", func(ctx SpecContext) {
		Expect(shareOfGains(ctx, 0.3, 30, 3)).To(BeNumerically(">=", 0.8))
	})
})
