package improve_test

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/harness"
	"github.com/skilldrill/skilldrill/harness/advice/improve"
	"github.com/skilldrill/skilldrill/harness/target"
	"github.com/skilldrill/skilldrill/skills"
)

func TestImprove(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "improve")
}

func write(path, text string) {
	GinkgoHelper()
	Expect(os.WriteFile(path, []byte(text), 0o644)).To(Succeed())
}

// newProject has so many cases for refund, 20 each for billing and shipping, and 10 for no skill.
func newProject(cases int) {
	GinkgoT().Chdir(GinkgoT().TempDir())
	var text strings.Builder
	for name, count := range map[string]int{"refund": cases, "billing": 20, "shipping": 20, skills.NoSkill: 10} {
		if name != skills.NoSkill {
			Expect(os.MkdirAll("skills/"+name, 0o755)).To(Succeed())
			write("skills/"+name+"/SKILL.md", "---\nname: "+name+"\ndescription: As before\n---\nHelp.\n")
		}
		for i := range count {
			words := fmt.Sprintf("% x", sha256.Sum256(fmt.Append(nil, name, i)))[:23]
			fmt.Fprintf(&text, "- {id: %s-%d, input: %q, expect: %[1]s}\n", name, i, words)
		}
	}
	write("cases.yaml", text.String())
}

// router returns the skill that fires, given refund's description.
type router func(description string, job target.Job) (string, error)

func requestFor(noisy bool, candidates []string, routers ...router) improve.Request {
	list, _ := json.Marshal(candidates)
	write("candidates.json", string(list))
	request := improve.Request{Skill: "refund", Candidates: "candidates.json"}
	request.Targets = func(*target.Config) (targets []*target.Target) {
		for i, route := range routers {
			try := func(_ context.Context, variant *target.Variant, job target.Job) (t transcript.Transcript, err error) {
				fired, err := route(variant.Listings[1].Description, job) // they are sorted by name
				if fired != skills.NoSkill {
					t.Fired = []string{fired}
				}
				return t, err
			}
			definition := target.Definition{Name: fmt.Sprint("model", i), Kind: "simulated", Traits: target.Traits{Noisy: noisy}}
			targets = append(targets, &target.Target{Definition: definition, Open: target.Stateless(try)})
		}
		return targets
	}
	return request
}

func search(ctx context.Context, request improve.Request) improve.Result {
	GinkgoHelper()
	plan, err := improve.NewPlan(ctx, request, func(string) string { return "" }, time.Now())
	defer plan.Close() //nolint:staticcheck // Close follows whatever the error
	Expect(err).NotTo(HaveOccurred())
	if plan.Result.Outcome != improve.TooFewCases {
		_, err = harness.Run(ctx, plan.Plan, harness.Hooks{})
		Expect(err).NotTo(HaveOccurred())
		Expect(plan.Finish()).To(Succeed())
	}
	return plan.Result
}
