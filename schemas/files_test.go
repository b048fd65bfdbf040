package schemas_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/schema"
	"github.com/skilldrill/skilldrill/schemas"
)

func kindOfFile(path string) string {
	path = filepath.ToSlash(path)
	switch {
	case filepath.Ext(path) != ".yaml":
		return ""
	case strings.HasSuffix(path, "/skilldrill.yaml"):
		return "project"
	case strings.HasSuffix(path, "/manifest.yaml"):
		return "manifest"
	case strings.HasSuffix(path, "cases.yaml"), strings.Contains(path, "/golden/"):
		return "cases"
	case strings.Contains(path, "/stubs"):
		return "stubs"
	case strings.Contains(path, "/workflows/") && !strings.Contains(path, "/.github/"):
		return "workflow"
	default:
		return ""
	}
}

// kindOfExcerpt goes by an excerpt's keys. It is empty for another tool's YAML, and for a skill list.
func kindOfExcerpt(root *document.Node) string {
	if cases := root.Get("cases"); cases != nil && len(cases.Items) > 0 && cases.Items[0].Get("path") != nil {
		return "project" // these are mappings
	}
	holdsMaps := func(key string) bool {
		list := root.Get(key)
		return list != nil && len(list.Items) > 0 && list.Items[0].Kind == document.Map
	}
	hasKeyOf := func(kind, definition string) bool {
		known := propertiesOf(definitionsOf(kind), definition)
		return slices.ContainsFunc(root.Fields, func(field document.Field) bool { return known[field.Key] != nil })
	}
	switch {
	case root.Get("jobs") != nil, root.Get("on") != nil, holdsMaps("skills"):
		return ""
	case holdsMaps("steps"):
		if step := root.Get("steps").Items[0]; step.Get("uses") != nil || step.Get("run") != nil {
			return ""
		}
		return "workflow"
	case holdsMaps("cases"), len(root.Items) > 0 && root.Items[0].Get("input") != nil:
		return "cases"
	case hasKeyOf("project", "project"):
		return "project"
	case hasKeyOf("stubs", "stubs"):
		return "stubs"
	case hasKeyOf("manifest", "nestedManifest"):
		return "manifest"
	default:
		return ""
	}
}

var _ = Describe("the schemas", func() {
	var byKind map[string]*schema.Schema
	var met map[string]bool
	var complaints []string
	BeforeEach(func() {
		byKind, met, complaints = map[string]*schema.Schema{}, map[string]bool{}, nil
		for _, kind := range schemas.Kinds() {
			byKind[kind] = compiled(kind)
		}
	})
	check := func(kind, where string, root *document.Node) {
		met[kind] = true
		for _, fault := range byKind[kind].Validate(root.JSON()) {
			complaints = append(complaints, where+" as "+kind+": "+fault)
		}
	}

	It("accept every file of the examples and the starter", func() {
		for _, dir := range []string{"../examples", "../harness/project/starter/templates"} {
			Expect(filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
				if kind := kindOfFile(path); kind != "" && err == nil {
					check(kind, path, must(document.Read(path)))
				}
				return err
			})).To(Succeed())
		}
		Expect(complaints).To(BeEmpty())
		Expect(met).To(HaveLen(len(byKind)))
	})

	It("accept every excerpt in the docs", func() {
		for _, path := range manualPages() {
			for _, block := range regexp.MustCompile("(?ms)^```yaml\r?\n(.*?)^```").FindAllStringSubmatch(string(must(os.ReadFile(path))), -1) {
				root := parse(block[1])
				kind := kindOfExcerpt(root)
				if (kind == "manifest" || kind == "workflow") && root.Get("name") == nil {
					root.Fields = append(root.Fields, parse("name: excerpt").Fields...)
				}
				if kind != "" {
					check(kind, path, root)
				}
			}
		}
		Expect(complaints).To(BeEmpty())
		Expect(met).To(HaveLen(len(byKind)))
	})

	It("work straight from the folder too", func() {
		for _, kind := range schemas.Kinds() {
			Expect(must(jsonschema.Compile(kind + ".schema.json")).Validate(object{strayKey: true})).NotTo(Succeed())
		}
	})

	const step = "{name: flow, steps: [{id: a, skill: echo}]}"
	const manifest = "{name: own, description: Does., auth: {scope: sandbox}, runtime: {max_retries: 1}, executor: {http: {url: 'http://127.0.0.1/'}}}"
	const task = "{skill: echo, cases: [{input: {}, stubs: {echo: {error: timeout}}, approvals: {echo: deny}, expect: {state: FAILED}}]}"
	DescribeTable("agree with the loader on a sound file, and on one mistake in it",
		func(kind, sound, old, mistake string) {
			Expect(load(kind, sound)).To(Succeed())
			Expect(byKind[kind].Validate(parse(sound).JSON())).To(BeEmpty())
			broken := strings.Replace(sound, old, mistake, 1)
			Expect(load(kind, broken)).NotTo(Succeed())
			Expect(byKind[kind].Validate(parse(broken).JSON())).NotTo(BeEmpty())
		},
		EntryDescription("%[1]s: %[4]q for %[3]q"),
		Entry(nil, "project", "repeat: 2", "repeat", "repeats"),
		Entry(nil, "project", "repeat: 2", "2", "0"),
		Entry(nil, "project", "timeout: 1m30s", "1m30s", "soon"),
		Entry(nil, "project", "skills: mine", "mine", "{a: b}"),
		Entry(nil, "project", "gates: {min_accuracy: 8/10}", "8/10", "most"),
		Entry(nil, "project", "gates: {min_accuracy: 0.8}", "0.8", "80"),
		Entry(nil, "project", "sandbox: off", "off", "loose"),
		Entry(nil, "project", "shared_skills: [{git: ../x, ref: main}]", "git: ../x, ", ""),
		Entry(nil, "project", "drills: {waive: [{step: a, reason: b}]}", ", reason: b", ""),
		Entry(nil, "project", "drills: {backends: [{image: a, port: 80, skills: echo}]}", "image: a, ", ""),
		Entry(nil, "manifest", manifest, "name: own, ", ""),
		Entry(nil, "manifest", manifest, "sandbox", "root"),
		Entry(nil, "manifest", manifest, "max_retries: 1", "max_retries: -1"),
		Entry(nil, "manifest", manifest, "{http:", "{function: f, http:"),
		Entry(nil, "manifest", manifest, "url: 'http://127.0.0.1/'", "method: GET"),
		Entry(nil, "workflow", step, "id: a, ", ""),
		Entry(nil, "workflow", step, "{id: a, skill: echo}", ""),
		Entry(nil, "workflow", step, "echo", "echo, approval: Go?"),
		Entry(nil, "workflow", step, "echo", "echo, on_failure: ignore"),
		Entry(nil, "workflow", "{name: flow, steps: [{id: a, skill: echo, on_failure: {fallback: echo}}]}", "fallback", "instead"),
		Entry(nil, "cases", "[{input: Hi, expect: echo}]", ", expect: echo", ""),
		Entry(nil, "cases", "cases: [{input: Hi, not: [echo]}]", "input: Hi, ", ""),
		Entry(nil, "cases", "cases: [{input: Hi, not: [echo]}]", "Hi", "Hi, approvals: {a: deny}"),
		Entry(nil, "cases", task, "timeout", "slow"),
		Entry(nil, "cases", task, "timeout", "timeout, data: 1"),
		Entry(nil, "cases", task, "deny", "maybe"),
		Entry(nil, "cases", task, "{state: FAILED}", "echo"),
		Entry(nil, "stubs", "routes: [{skill: echo, replies: {status: 429}}]", "429", "42"),
		Entry(nil, "stubs", "faults: [{kind: timeout, first: 1}]", "kind: timeout, ", ""),
	)
})
