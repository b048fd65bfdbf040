package schemas_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/faults"
	"github.com/skilldrill/skilldrill/schemas"
)

type object = map[string]any

const strayKey = "no_loader_knows_this"

// taggedKeys lists the name in every json tag of the product. Any key that a loader knows is among them.
func taggedKeys() (keys []string) {
	tag := regexp.MustCompile(`json:"(\w[\w-]*)`)
	Expect(filepath.WalkDir("..", func(path string, _ fs.DirEntry, err error) error {
		if err == nil && strings.HasSuffix(path, ".go") && !strings.HasSuffix(path, "_test.go") {
			for _, match := range tag.FindAllSubmatch(must(os.ReadFile(path)), -1) {
				keys = append(keys, strings.ToLower(string(match[1])))
			}
		}
		return err
	})).To(Succeed())
	return slices.Compact(slices.Sorted(slices.Values(keys)))
}

// setting is what a map must hold for its loader to read on into it.
func setting(definition string) object {
	switch definition {
	case "nestedManifest":
		return object{"name": "own", "description": "Does.", "executor": object{"function": "f"}}
	case "workflow":
		return object{"name": "flow", "steps": []any{object{"id": "first", "skill": "echo"}}}
	case "step":
		return object{"id": "first", "skill": "echo"}
	case "mcp":
		return object{"server": "shop", "tool": "find"}
	case "agentCase":
		return object{"input": "Hello", "expect": object{"answer": "Hi"}}
	case "conduct":
		return object{"answer": "Hi"}
	case "taskCase":
		return object{"workflow": "echo"}
	default:
		return object{}
	}
}

// prober walks a schema. At each map with fixed keys it writes a file that has every candidate key
// there, and sees which of them the loader refuses.
type prober struct {
	kind        string
	definitions object
	candidates  []string
	seen        map[string]bool
	complaints  []string
}

// walk takes a function that puts a value at the node's place in a whole file.
func (p *prober) walk(value any, name string, place func(any) any) {
	node, _ := value.(object)
	if node == nil {
		return
	}
	if ref, ok := node["$ref"].(string); ok {
		if name = strings.TrimPrefix(ref, "#/definitions/"); !p.seen[name] {
			p.seen[name] = true
			p.walk(p.definitions[name], name, place)
		}
		return
	}
	properties, _ := node["properties"].(object)
	if node["additionalProperties"] == false {
		p.compare(name, properties, place)
	}
	for _, key := range slices.Sorted(maps.Keys(properties)) {
		p.walk(properties[key], name+"."+key, func(inner any) any {
			around := setting(name)
			if name == "step" && key == "branches" {
				delete(around, "skill")
			}
			around[key] = inner
			return place(around)
		})
	}
	p.walk(node["items"], name, func(inner any) any { return place([]any{inner}) })
	p.walk(node["additionalProperties"], name, func(inner any) any { return place(object{"echo": inner}) })
	anyOf, _ := node["anyOf"].([]any)
	allOf, _ := node["allOf"].([]any)
	for _, choice := range slices.Concat(anyOf, allOf, []any{node["then"], node["else"]}) {
		p.walk(choice, name, place)
	}
}

func (p *prober) compare(name string, properties object, place func(any) any) {
	for key, property := range properties {
		if property.(object)["description"] == nil {
			p.complaints = append(p.complaints, fmt.Sprintf("%s: %q has no description", name, key))
		}
	}
	if name == "fallback" { // read by hand; the mistakes' table covers it
		return
	}
	probe := object{strayKey: nil}
	for _, key := range slices.AppendSeq(slices.Clone(p.candidates), maps.Keys(properties)) {
		probe[key] = nil
	}
	if maps.Copy(probe, setting(name)); name == "routingCase" || name == "agentCase" { // these would make it a task case
		delete(probe, "workflow")
		delete(probe, "plan")
	}
	said := fmt.Sprint(load(p.kind, string(must(json.Marshal(place(probe))))))
	refused := map[string]bool{}
	for _, match := range regexp.MustCompile(`unknown key "([\w-]+)"|has no (\w+) of its own`).FindAllStringSubmatch(said, -1) {
		refused[match[1]+match[2]] = true
	}
	if !refused[strayKey] {
		p.complaints = append(p.complaints, fmt.Sprintf("%s: the loader did not reach this map, so add to setting(); it said %.300s", name, said))
		return
	}
	for _, key := range slices.Sorted(maps.Keys(probe)) {
		switch _, listed := properties[key]; {
		case listed && refused[key]:
			p.complaints = append(p.complaints, fmt.Sprintf("%s: the loader refuses %q; remove its line from schemas/definitions.json", name, key))
		case !listed && !refused[key]:
			p.complaints = append(p.complaints, fmt.Sprintf("%s: the loader takes %q; add a line for it to schemas/definitions.json", name, key))
		}
	}
}

func definitionsOf(kind string) object {
	var root object
	Expect(json.Unmarshal(must(schemas.Of(kind)), &root)).To(Succeed())
	return root["definitions"].(object)
}

func propertiesOf(definitions object, name string) object {
	return definitions[name].(object)["properties"].(object)
}

func disagreements(kind string, definitions object) []string {
	p := prober{kind: kind, definitions: definitions, candidates: taggedKeys(), seen: map[string]bool{}}
	p.walk(object{"$ref": kind}, kind, func(whole any) any { return whole })
	return p.complaints
}

var _ = Describe("the keys of a schema", func() {
	for _, kind := range schemas.Kinds() {
		It("are exactly those that the loader takes, in each map of "+kind, func() {
			Expect(strings.Join(disagreements(kind, definitionsOf(kind)), "\n")).To(BeEmpty())
		})
	}

	It("are named when the loader has one more, or one fewer", func() {
		definitions := definitionsOf("manifest")
		http := propertiesOf(definitions, "http")
		http["proxy"] = http["hosts"]
		delete(http, "hosts")
		Expect(disagreements("manifest", definitions)).To(ContainElements(
			HavePrefix(`http: the loader takes "hosts"`), HavePrefix(`http: the loader refuses "proxy"`)))
	})

	It("offer every kind of failure and of fault", func() {
		choices := func(name, key string) (kinds []failure.Kind) {
			for _, choice := range propertiesOf(definitionsOf("cases"), name)[key].(object)["enum"].([]any) {
				kinds = append(kinds, failure.Kind(choice.(string)))
			}
			return kinds
		}
		Expect(choices("failure", "kind")).To(ConsistOf(failure.Kinds()))
		Expect(choices("stubAnswer", "error")).To(ConsistOf(failure.OfCalls()))
		var kinds []string
		for _, kind := range faults.Kinds() {
			kinds = append(kinds, kind.Name)
		}
		Expect(propertiesOf(definitionsOf("stubs"), "fault")["kind"]).To(HaveKeyWithValue("enum", ConsistOf(kinds)))
	})
})
