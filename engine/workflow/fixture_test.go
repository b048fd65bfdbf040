package workflow_test

import (
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/skills"
)

const skillList = `skills:
- {name: count, version: 1.4.0, description: d, auth: {scope: read_only}, executor: {function: f}, output_schema: {type: object, properties: {total: {type: integer}}}}
- {name: count, version: 2.0.0, description: d, auth: {scope: read_only}, executor: {function: f}, output_schema: {type: object, properties: {total: {type: integer}}}}
- {name: say, description: d, auth: {scope: read_only}, executor: {function: f}, input_schema: {type: object, required: [text], properties: {text: {type: string}}}}
- {name: plain, description: d, auth: {scope: read_only}, executor: {function: f}}
- {name: safe, description: d, auth: {scope: read_only}, executor: {function: f}, runtime: {retry_policy: safe_retry}}
- {name: tuned, description: d, auth: {scope: read_only}, executor: {function: f}, runtime: {retry_policy: safe_retry, max_retries: 1, timeout_seconds: 10}}
- {name: send, description: d, auth: {scope: write}, side_effects: [mail], executor: {function: f}}
- {name: publish, description: d, auth: {scope: write}, requires: [count], executor: {function: f}}
- {name: prose, description: d, auth: {scope: read_only}, executor: {function: f}, validation_rules: {business: [the total must be positive]}}
- {name: listed, description: d}
- {name: liar, description: d, auth: {scope: read_only}, side_effects: [mail], executor: {function: f}}
`

// file is a workflow whose first step is on line 3. What does not start with a dash comes after the steps.
func file(name string, lines ...string) string {
	return "name: " + name + "\nsteps:\n" + strings.Join(lines, "\n") + "\n"
}

// load reads the skills, with any further entries, and workflow files that are named after their first line.
func load(policy workflow.Policy, moreSkills string, files ...string) (*workflow.Library, []string) {
	GinkgoHelper()
	dir := GinkgoT().TempDir()
	flows := filepath.Join(dir, "workflows")
	Expect(os.Mkdir(flows, 0o700)).To(Succeed())
	Expect(os.WriteFile(filepath.Join(dir, "skills.yaml"), []byte(skillList+moreSkills), 0o600)).To(Succeed())
	for _, text := range files {
		Expect(os.WriteFile(filepath.Join(flows, strings.Fields(text)[1]+".yaml"), []byte(text), 0o600)).To(Succeed())
	}
	catalogue, err := skills.Load(filepath.Join(dir, "skills.yaml"))
	Expect(err).NotTo(HaveOccurred())
	library, err := workflow.Load(catalogue, policy, flows)
	if err == nil {
		return library, nil
	}
	separator := string(filepath.Separator)
	return library, strings.Split(strings.NewReplacer(flows+separator, "", dir+separator, "").Replace(err.Error()), "\n")
}

func mistakesOf(files ...string) []string {
	GinkgoHelper()
	_, mistakes := load(workflow.DefaultPolicy(), "", files...)
	return mistakes
}

func libraryOf(files ...string) *workflow.Library {
	GinkgoHelper()
	library, mistakes := load(workflow.DefaultPolicy(), "", files...)
	Expect(mistakes).To(BeEmpty())
	return library
}

func compiled(lines ...string) *workflow.Workflow {
	GinkgoHelper()
	main := libraryOf(file("main", lines...)).Find("main").Inner
	Expect(main.Program.CheckLinks()).To(Succeed())
	return main
}
