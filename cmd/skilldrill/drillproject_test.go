package main

import (
	"encoding/json"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/harness/gate"
	"github.com/skilldrill/skilldrill/harness/record"
)

const (
	stockFile, orderFile, restockFile = "skills/get_stock/manifest.yaml", "skills/place_order/manifest.yaml", "workflows/restock.yaml"
)

// storeDir is resolved at the start, since a spec may already be in a workspace when it asks for a store.
var storeDir, _ = filepath.Abs(filepath.Join("..", "..", "harness", "drill", "testdata", "store"))

// newStore holds one sound workflow, a read and then a write, with no stubs and no cases.
func newStore() *workspace { return copyOf(storeDir) }

func setExecutor(path, executor string) {
	GinkgoHelper()
	before, _, _ := strings.Cut(read(path), "  http:")
	write(path, before+executor)
}

// drill asks for JSON unless the flags say otherwise.
func (w *workspace) drill(flags ...string) outcome {
	return w.skilldrill(append([]string{"drill", "--format", "json"}, flags...)...)
}

type drillResult struct {
	ID     string
	Status gate.Status
	transcript.Drill
}

type drillReport struct {
	record.Drills
	Results []drillResult
}

func (o outcome) drills() drillReport {
	GinkgoHelper()
	var r struct{ Drills drillReport }
	Expect(json.Unmarshal([]byte(o.Stdout), &r)).To(Succeed(), "%+v", o)
	return r.Drills
}

func (o outcome) drill(id string) drillResult {
	GinkgoHelper()
	var found drillResult
	Expect(o.drills().Results).To(ContainElement(HaveField("ID", id), &found))
	return found
}

func (o outcome) statuses() map[string]gate.Status {
	GinkgoHelper()
	statuses := map[string]gate.Status{}
	for _, result := range o.drills().Results {
		statuses[result.ID] = result.Status
	}
	return statuses
}

// findings are a drill's, each as "severity verdict path:line: detail; fix".
func (o outcome) findings(id string) (lines []string) {
	GinkgoHelper()
	for _, f := range o.drill(id).Findings {
		lines = append(lines, string(f.Severity)+" "+f.Verdict+" "+f.At.String()+": "+f.Detail+"; "+f.Fix)
	}
	return lines
}
