package improve_test

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/harness/advice/improve"
	"github.com/skilldrill/skilldrill/harness/target"
	"github.com/skilldrill/skilldrill/skills"
)

// plain gets refund's requests only with a description that starts with "Better" or holds the request.
// It also gives refund the case whose id the description ends with.
func plain(description string, job target.Job) (string, error) {
	switch {
	case strings.HasSuffix(description, " "+job.ID), strings.Contains(description, job.Input):
		return "refund", nil
	case job.Expect[0] == "refund" && !strings.HasPrefix(description, "Better"):
		return skills.NoSkill, nil
	}
	return job.Expect[0], nil
}

func read(path string) string {
	text, err := os.ReadFile(path)
	Expect(err).NotTo(HaveOccurred())
	return string(text)
}

var _ = Describe("Improve", func() {
	const path = "skills/refund/SKILL.md"
	BeforeEach(func() { newProject(12) })

	It("recommends with a diff, and writes only when asked", func(ctx SpecContext) {
		before, request := read(path), requestFor(false, []string{"Worthless", "Better words"}, plain)
		Expect(search(ctx, request).Diff).To(ContainSubstring("\n-description: As before\n+description: Better words\n"))
		Expect(read(path)).To(Equal(before))

		request.Write = true
		Expect(search(ctx, request).Written).To(HaveLen(1))
		Expect(read(path)).To(Equal(strings.Replace(before, "As before", "Better words", 1)))
	})

	DescribeTable("passes over a candidate that others pay for", func(ctx SpecContext, noisy bool, taken, of string) {
		result := search(ctx, requestFor(noisy, []string{"Better " + taken, "Better words"}, plain))
		Expect(result.Candidates[0].Losses).To(ConsistOf(HaveField("Of", of)))
		Expect(result.Recommended.Description).To(Equal("Better words"))
	},
		Entry(nil, false, "billing-3", "requests for billing"),
		Entry(nil, true, "billing-3", "requests for billing"),
		Entry(nil, false, "no_skill-3", "requests for no skill"),
	)

	DescribeTable("does not trade a case with a gate of its own for a gain", func(ctx SpecContext, gate string) {
		write("cases.yaml", read("cases.yaml")+"- {id: gated, input: Pay me back, expect: refund, "+gate+"}\n")
		result := search(ctx, requestFor(false, []string{"Better"}, func(description string, job target.Job) (string, error) {
			if job.ID == "gated" {
				description = map[string]string{"Better": "As before", "As before": "Better"}[description]
			}
			return plain(description, job)
		}))
		Expect(result.Outcome).To(Equal(improve.OthersPay))
	}, Entry(nil, "critical: true"), Entry(nil, "pass: 1/1"))

	It("does not take the requests of a skill that has only drafts", func(ctx SpecContext) {
		write("cases.yaml", strings.ReplaceAll(read("cases.yaml"), "expect: billing", "expect: billing, origin: model-labelled"))
		result := search(ctx, requestFor(false, []string{"Better"}, func(description string, job target.Job) (string, error) {
			if description == "Better" && job.Expect[0] == "billing" {
				return "refund", nil
			}
			return plain(description, job)
		}))
		Expect(result.Outcome).To(Equal(improve.OthersPay))
		Expect(result.Candidates[0].Losses).To(ConsistOf(HaveField("Of", "requests for billing, by their weak labels")))
	})

	It("takes requests that differ only in numbers for one", func(ctx SpecContext) {
		newProject(0)
		for i := range 12 {
			write("cases.yaml", read("cases.yaml")+fmt.Sprintf("- {input: Order %d is cracked, expect: refund}\n", i))
		}
		Expect(search(ctx, requestFor(false, []string{"Better"}, plain)).Outcome).To(Equal(improve.TooFewCases))
	})

	It("names the requests that no case guards", func(ctx SpecContext) {
		write("cases.yaml", regexp.MustCompile(`.*(shipping|no_skill).*\n`).ReplaceAllString(read("cases.yaml"), ""))
		request := requestFor(false, []string{"Better"}, plain)
		plan, err := improve.NewPlan(ctx, request, func(string) string { return "" }, time.Now())
		Expect(err).NotTo(HaveOccurred())
		defer plan.Close()
		Expect(plan.Warnings.Err()).To(MatchError(MatchRegexp("no case expects no_skill(,| and) shipping, so")))
	})

	It("lets no model get worse", func(ctx SpecContext) {
		contrary := func(description string, job target.Job) (string, error) {
			if description != "As before" && slices.Contains([]string{"refund-1", "refund-2", "refund-3", "refund-4", "refund-5"}, job.ID) {
				return skills.NoSkill, nil
			}
			return job.Expect[0], nil
		}
		result := search(ctx, requestFor(false, []string{"Better words"}, plain, contrary))
		Expect(result.Outcome).To(Equal(improve.OthersPay))
		Expect(result.Candidates[0].Losses).To(ConsistOf(HaveField("Model", "model1")))
	})

	It("gives no credit for quoting held-out cases", func(ctx SpecContext) {
		result := search(ctx, requestFor(false, []string{inputsOf("refund")}, plain))
		Expect(result.Candidates[0]).To(And(HaveField("Choosing.After", 1.0), HaveField("Quoted", 8)))
		Expect(result.Outcome).To(Equal(improve.Unconfirmed))
	})

	It("shows only the choosing part's misses, whatever the order, and counts near-duplicates once", func(ctx SpecContext) {
		request := requestFor(false, nil, plain)
		request.Candidates, request.MissesOnly = "", true
		first := search(ctx, request)
		Expect(first.Misses).To(HaveLen(4))

		lines := slices.Collect(strings.Lines(read("cases.yaml")))
		slices.Reverse(lines)
		write("cases.yaml", strings.Join(lines, ""))
		Expect(search(ctx, request).Misses).To(Equal(first.Misses))

		for i, input := range strings.Split(inputsOf("refund"), ", ") {
			lines = append(lines, fmt.Sprintf("- {id: again-%d, input: %q, expect: refund}\n", i, strings.ToUpper(input)+", please!"))
		}
		write("cases.yaml", strings.Join(lines, ""))
		Expect(search(ctx, request)).To(And(HaveField("Choosing", 4), HaveField("HeldOut", 8)))
	})

	It("takes no errors for a clean bill, and resumes with only those", func(ctx SpecContext) {
		failing := func(description string, job target.Job) (string, error) {
			if job.Expect[0] == "billing" && description != "As before" {
				return "", errors.New("an outage")
			}
			return plain(description, job)
		}
		Expect(search(ctx, requestFor(false, []string{"Better words"}, failing))).To(And(
			HaveField("Outcome", improve.NotMeasured), HaveField("Recommended", BeNil()), HaveField("Why", ContainSubstring("an outage"))))

		asked := 0
		request := requestFor(false, []string{"Better words"}, func(description string, job target.Job) (string, error) {
			asked++
			return plain(description, job)
		})
		request.Resume = true
		Expect(search(ctx, request).Outcome).To(Equal(improve.Recommended))
		Expect(asked).To(Equal(20 + 2*8))
	})

	It("estimates the trials that it then runs", func(ctx SpecContext) {
		asked := 0
		request := requestFor(false, []string{"Worthless", "Better words"}, func(description string, job target.Job) (string, error) {
			asked++
			return plain(description, job)
		})
		plan, err := improve.NewPlan(ctx, request, func(string) string { return "" }, time.Now())
		DeferCleanup(plan.Close)
		Expect(err).NotTo(HaveOccurred())
		search(ctx, request)
		Expect(plan.Estimate(ctx)).To(ConsistOf(HaveField("Trials", asked)))
	})

	It("sets aside a description that a host would refuse", func(ctx SpecContext) {
		result := search(ctx, requestFor(false, []string{"Better" + strings.Repeat("é", 1019)}, plain))
		Expect(result.Candidates[0].SetAside).To(ContainSubstring("1025 characters"))
		Expect(result.Recommended).To(BeNil())
	})

	It("says how many cases it needs, and can recommend with that many", func(ctx SpecContext) {
		newProject(6)
		result := search(ctx, requestFor(false, []string{"Better words"}, plain))
		Expect(result).To(And(HaveField("Outcome", improve.TooFewCases), HaveField("CasesNeeded", 7)))
		newProject(7)
		Expect(search(ctx, requestFor(false, []string{"Better words"}, plain)).Outcome).To(Equal(improve.Recommended))
	})
})

func inputsOf(skill string) string {
	var inputs []string
	for line := range strings.Lines(read("cases.yaml")) {
		if strings.Contains(line, "id: "+skill) {
			inputs = append(inputs, strings.Split(line, `"`)[1])
		}
	}
	return strings.Join(inputs, ", ")
}
