package skills_test

import (
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/skills"
)

// files maps a path to its content.
type files map[string]string

// enter writes the files into a fresh folder and works there, so that messages have short paths.
func enter(tree files) {
	GinkgoHelper()
	GinkgoT().Chdir(GinkgoT().TempDir())
	for path, content := range tree {
		Expect(os.MkdirAll(filepath.Dir(path), 0o755)).To(Succeed())
		Expect(os.WriteFile(path, []byte(content), 0o644)).To(Succeed())
	}
}

// loadQuietly loads the files, and expects neither a problem nor a warning.
func loadQuietly(tree files) *skills.Catalogue {
	GinkgoHelper()
	catalogue := loadWithWarnings(tree)
	Expect(catalogue.Warnings).To(BeEmpty())
	return catalogue
}

func loadWithWarnings(tree files) *skills.Catalogue {
	GinkgoHelper()
	enter(tree)
	catalogue, err := skills.Load(".")
	Expect(err).NotTo(HaveOccurred())
	return catalogue
}

// loadBroken loads the files, and returns what could be read with one line for each problem.
func loadBroken(tree files) (*skills.Catalogue, []string) {
	GinkgoHelper()
	enter(tree)
	catalogue, err := skills.Load(".")
	Expect(err).To(HaveOccurred())
	return catalogue, strings.Split(err.Error(), "\n")
}

func markdown(frontMatter ...string) string {
	return "---\n" + strings.Join(frontMatter, "\n") + "\n---\n# Steps\n"
}

func described(name string, more ...string) string {
	return markdown(append([]string{"name: " + name, "description: Does " + name + "."}, more...)...)
}
