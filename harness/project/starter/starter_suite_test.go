package starter_test

import (
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func TestStarter(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "starter")
}

// files maps paths to their text.
type files map[string]string

const pdfSkill = "---\nname: pdf\ndescription: Use to merge, split or rotate PDF files.\n---\nDo it.\n"

const pdfEvals = `{"skill_name": "pdf", "evals": [{"id": 1, "prompt": "Join these two files"}]}`

func noEnvironment(string) string { return "" }

// enter makes a new folder the current one, and writes the files there. A later set overrides an earlier one.
func enter(sets ...files) {
	GinkgoHelper()
	GinkgoT().Chdir(GinkgoT().TempDir())
	Expect(os.Mkdir(".git", 0o755)).To(Succeed())
	for _, set := range sets {
		set.write()
	}
}

func (f files) write() {
	GinkgoHelper()
	for path, text := range f {
		Expect(os.MkdirAll(filepath.Dir(path), 0o755)).To(Succeed())
		Expect(os.WriteFile(path, []byte(text), 0o644)).To(Succeed())
	}
}
