package lint_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/harness/lint"
	"github.com/skilldrill/skilldrill/harness/project"
)

func TestLint(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "lint")
}

type files = map[string]string

func noEnvironment(string) string { return "" }

// try lints a new folder of files.
func try(all files, options lint.Options) (*lint.Result, error) {
	GinkgoHelper()
	GinkgoT().Chdir(GinkgoT().TempDir())
	for path, text := range all {
		Expect(os.MkdirAll(filepath.Dir(path), 0o755)).To(Succeed())
		Expect(os.WriteFile(path, []byte(text), 0o644)).To(Succeed())
	}
	return lint.Run(project.Flags{}, options, noEnvironment)
}

// found lists findings as "rule path:line", but for the rules that are disabled.
func found(all files, disabled ...string) []string {
	GinkgoHelper()
	result, err := try(all, lint.Options{LintSwitches: project.LintSwitches{Disable: disabled}})
	Expect(err).NotTo(HaveOccurred())
	return placesOf(result)
}

func placesOf(result *lint.Result) (places []string) {
	for _, finding := range result.Findings {
		Expect(finding.Fix).NotTo(BeEmpty())
		places = append(places, finding.Rule+" "+filepath.ToSlash(finding.String()))
	}
	return places
}

func markdown(name, description string) string {
	return fmt.Sprintf("---\nname: %s\ndescription: %s\n---\n", name, description)
}

const (
	good     = "Totals orders. Use when asked how sales went."
	twoGood  = "skills:\n  - {name: orders, description: " + good + "}\n  - {name: parcels, description: Tracks a parcel. Use when one is late.}\n"
	manifest = "name: orders\ndescription: " + good + "\n"
)
