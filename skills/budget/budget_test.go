package budget_test

import (
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/skills"
	"github.com/skilldrill/skilldrill/skills/budget"
	"github.com/skilldrill/skilldrill/skills/hosts"
)

func TestBudget(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "budget")
}

var _ = Describe("A listing budget", func() {
	listings := []skills.Listing{
		{Name: "c", Description: "xy"},
		{Name: "a", Description: "one\n  two"},
		{Name: "b", Description: "天气天气天气天气天气"},
		{Name: "0", Description: "never offered", Hidden: true},
	}

	DescribeTable("leaves of a list that needs 25 characters",
		func(b budget.Budget, shown string, cut int, hidden ...string) {
			b.Markup = 1
			fitted := budget.Fit(listings, b)
			var entries []string
			for _, listing := range fitted.Shown {
				entries = append(entries, listing.Name+"="+listing.Description)
			}
			Expect(strings.Join(entries, "|")).To(Equal(shown))
			Expect(fitted).To(And(HaveField("Cut", HaveLen(cut)), HaveField("Hidden", HaveExactElements(hidden)), HaveField("Needed", 25)))
		},
		Entry("everything, with no limit", budget.Budget{}, "a=one two|b=天气天气天气天气天气|c=xy", 0),
		Entry("everything, if it just fits", budget.Budget{Characters: 25, Overflow: hosts.Shorten}, "a=one two|b=天气天气天气天气天气|c=xy", 0),
		Entry("the start of a long description", budget.Budget{Description: 7}, "a=one two|b=天气天气天气天|c=xy", 1),
		Entry("nothing after the first skill that does not fit", budget.Budget{Characters: 20, Overflow: hosts.Hide}, "a=one two", 0, "b", "c"),
		Entry("even shares, when it shortens", budget.Budget{Characters: 14, Overflow: hosts.Shorten}, "a=one|b=天气天|c=xy", 2),
		Entry("whole descriptions or none, when it keeps names", budget.Budget{Characters: 20, Overflow: hosts.KeepNames}, "a=one two|b=|c=xy", 1),
		Entry("every name, where the host never hides one", budget.Budget{Characters: 5, Overflow: hosts.EveryName}, "a=|b=|c=", 3),
		Entry("less, where the host's own skills take room", budget.Budget{Characters: 25, BuiltIn: 5, Overflow: hosts.Hide}, "a=one two", 0, "b", "c"),
		Entry("some bare names after the last description", budget.Budget{Characters: 20, BareNames: 3, Overflow: hosts.Hide}, "a=one two|b=", 1, "c"),
		Entry("names alone, however much room there is", budget.Budget{NamesOnly: true}, "a=|b=|c=", 3),
		Entry("the first names, when not even the names fit", budget.Budget{Characters: 5, Overflow: hosts.Shorten}, "a=|b=", 2, "c"),
	)

	It("scales a host's share with the context", func() {
		Expect(budget.Parse("codex", 0)).To(HaveField("Characters", 21760))
		Expect(budget.Parse("codex", 400_000)).To(HaveField("Characters", 32000))
		Expect(budget.Parse("claude-code", 200_000)).To(HaveField("Characters", 8000))
		Expect(budget.Parse("claude-code", 1_000_000)).To(HaveField("Characters", 30000))
		Expect(budget.Parse("gemini-cli", 1_000_000)).To(HaveField("Characters", 0))
	})

	It("counts bytes for Codex, and never cuts within a character", func() {
		room, err := budget.Parse("codex", 1000) // 80 bytes, of which the name and its markup take 50
		Expect(err).NotTo(HaveOccurred())
		fitted := budget.Fit([]skills.Listing{{Name: "a", Description: "x" + strings.Repeat("天", 20)}}, room)
		Expect(fitted.Shown[0].Description).To(Equal("x" + strings.Repeat("天", 9)))
		Expect(fitted.Needed).To(Equal(111))
	})

	It("has a preset of names alone only for a host that lists so", func() {
		Expect(budget.Parse("codex-names", 0)).To(And(HaveField("NamesOnly", true), HaveField("Host", hosts.Codex)))
		Expect(budget.Parse("copilot-names", 0)).Error().To(HaveOccurred())
	})

	It("names the nearest preset", func() {
		Expect(budget.Parse("codx", 0)).Error().To(MatchError(ContainSubstring(`"codex"`)))
	})
})
