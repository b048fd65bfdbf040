package conformance

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/skills"
)

// Files writes the skills and workflows of a spec into a folder.
type Files struct {
	Dir       string
	manifests []string
}

// Manifest adds a skill with some keys.
func (f *Files) Manifest(name string, keys ...string) {
	f.manifests = append(f.manifests, fmt.Sprintf("- {name: %[1]s, description: Does %[1]s., %s}", name, strings.Join(keys, ", ")))
}

// WriteWorkflow writes a workflow's file. Lines that start with a dash are its steps.
func (f *Files) WriteWorkflow(file, name string, lines ...string) {
	head, steps := "name: "+name+"\n", "steps:\n"
	for _, line := range lines {
		if strings.HasPrefix(line, "-") {
			steps += line + "\n"
		} else {
			head += line + "\n"
		}
	}
	f.write("workflows/"+file+".yaml", head+steps)
}

func (f *Files) write(name, text string) string {
	path := filepath.Join(f.Dir, name)
	gomega.Expect(os.MkdirAll(filepath.Join(f.Dir, "workflows"), 0o700)).To(gomega.Succeed())
	gomega.Expect(os.WriteFile(path, []byte(text), 0o600)).To(gomega.Succeed())
	return path
}

// Library loads all that was added.
func (f *Files) Library(policy workflow.Policy) *workflow.Library {
	catalogue, err := skills.Load(f.write("skills.yaml", "skills:\n"+strings.Join(f.manifests, "\n")))
	gomega.ExpectWithOffset(2, err).NotTo(gomega.HaveOccurred())
	library, err := workflow.Load(catalogue, policy, filepath.Join(f.Dir, "workflows"))
	gomega.ExpectWithOffset(2, err).NotTo(gomega.HaveOccurred())
	return library
}
