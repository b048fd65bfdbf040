package golden_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/skills"
)

// inScratchFolder moves each spec into an empty folder, so that messages hold short paths.
func inScratchFolder() {
	BeforeEach(func() { GinkgoT().Chdir(GinkgoT().TempDir()) })
}

// shopCatalogue has the skills orders, refunds and weather, the hidden deploy, and any others named.
func shopCatalogue(others ...string) *skills.Catalogue {
	catalogue := &skills.Catalogue{}
	for _, name := range slices.Sorted(slices.Values(append(others, "deploy", "orders", "refunds", "weather"))) {
		catalogue.Skills = append(catalogue.Skills, &skills.Skill{
			Listing: skills.Listing{Name: name, Hidden: name == "deploy"},
			Dir:     filepath.Join("skills", name),
		})
	}
	return catalogue
}

func writeFile(path, text string) string {
	GinkgoHelper()
	Expect(os.MkdirAll(filepath.Dir(path), 0o755)).To(Succeed())
	Expect(os.WriteFile(path, []byte(text), 0o644)).To(Succeed())
	return path
}

func mustLoad(paths ...string) *golden.Suite {
	GinkgoHelper()
	suite, err := golden.Load(shopCatalogue(), paths...)
	Expect(err).NotTo(HaveOccurred())
	return suite
}

// loadProject loads the sources as a project in the current folder does.
func loadProject(sources golden.Sources) (*golden.Suite, error) {
	for _, skill := range shopCatalogue().Skills {
		Expect(os.MkdirAll(skill.Dir, 0o755)).To(Succeed())
	}
	sources.Discover, sources.Survey, sources.Dir = true, true, "."
	return sources.Load(shopCatalogue())
}

// discover loads what a project with no settings would.
func discover() *golden.Suite {
	GinkgoHelper()
	suite, err := loadProject(golden.Sources{})
	Expect(err).NotTo(HaveOccurred())
	return suite
}

func loadProblems(paths ...string) []string {
	GinkgoHelper()
	_, err := golden.Load(shopCatalogue(), paths...)
	problems, isList := errors.AsType[problem.List](err)
	Expect(isList).To(BeTrue(), "expected a list of problems, got %v", err)
	return messagesOf(problems)
}

func messagesOf(problems problem.List) (messages []string) {
	for _, p := range problems {
		messages = append(messages, p.Error())
	}
	return messages
}

// contentOf leaves out where each case came from and what it is called.
func contentOf(suite *golden.Suite) []golden.Case {
	cases := slices.Clone(suite.Cases)
	for i := range cases {
		cases[i].ID, cases[i].Source, cases[i].Foreign = "", problem.Position{}, false
	}
	return cases
}

func eachCase[T any](suite *golden.Suite, field func(golden.Case) T) (values []T) {
	for _, c := range suite.Cases {
		values = append(values, field(c))
	}
	return values
}

func idsOf(suite *golden.Suite) []string {
	return eachCase(suite, func(c golden.Case) string { return c.ID })
}

func inputsOf(suite *golden.Suite) []string {
	return eachCase(suite, func(c golden.Case) string { return c.Input })
}

func linesOf(suite *golden.Suite) []int {
	return eachCase(suite, func(c golden.Case) int { return c.Source.Line })
}
