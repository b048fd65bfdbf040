package schemas_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/faults/stub"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/internal/schema"
	"github.com/skilldrill/skilldrill/schemas"
	"github.com/skilldrill/skilldrill/skills"
)

func TestSchemas(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "schemas")
}

func must[T any](value T, err error) T {
	GinkgoHelper()
	Expect(err).NotTo(HaveOccurred())
	return value
}

func parse(text string) *document.Node {
	GinkgoHelper()
	return must(document.ParseYAML([]byte(text), problem.Position{Line: 1}))
}

func compiled(kind string) *schema.Schema { return must(schema.Compile(must(schemas.Of(kind)))) }

// load gives a file to the product's own loader, in a project with one skill, "echo".
func load(kind, text string) error {
	dir := GinkgoT().TempDir()
	write := func(name, text string) string {
		path := filepath.Join(dir, name)
		Expect(os.MkdirAll(filepath.Dir(path), 0o755)).To(Succeed())
		Expect(os.WriteFile(path, []byte(text), 0o600)).To(Succeed())
		return path
	}
	catalogue := must(skills.Load(write("echo/manifest.yaml", "{name: echo, description: Echoes., executor: {transform: {said: hello}}}")))
	var err error
	switch kind {
	case "project":
		var p *project.Project
		if p, err = project.Open(project.Flags{Config: write("skilldrill.yaml", text)}, func(string) string { return "" }); err == nil && strings.Contains(text, "listing_budget") {
			_, err = p.Models() // a budget is read with its model
		}
	case "manifest":
		if catalogue, err = skills.Load(write("own/manifest.yaml", text)); err == nil {
			_, problems := executor.Parse(catalogue.Skills[0])
			err = problems.Err()
		}
	case "workflow":
		_, err = workflow.Load(catalogue, workflow.DefaultPolicy(), write("flow.yaml", text))
	case "cases":
		_, err = golden.Load(catalogue, write("cases.yaml", text))
	case "stubs":
		_, err = stub.Load(write("stubs.yaml", text))
	}
	return err
}
