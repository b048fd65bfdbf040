package harness_test

import (
	"testing"

	"github.com/skilldrill/skilldrill/harness"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/internal/fuzztest"
)

func FuzzRecord(f *testing.F) {
	f.Add(`{"format_version":1,"id":"r","repeat":1,"models":[{"name":"builtin"}],"gates":{"min_accuracy":"8/10"},"skills":[{"name":"a"}]}
{"case":{"id":"c","input":"d","expect":["a"],"pass":"1/1"}}
{"trial":{"model":"builtin","case":"c","repeat":0,"outcome":"correct","fired":["a"]}}
{"end":{}}
`)
	f.Fuzz(func(t *testing.T, text string) {
		run, err := record.Read(fuzztest.File(t, record.FileName, text))
		if fuzztest.Located(t, err); err == nil && harness.Assess(run).Verdict.Status == "" {
			t.Fatal("it opens, and has no verdict")
		}
	})
}

func FuzzBaseline(f *testing.F) {
	f.Add(`{"format_version":1,"models":[{"name":"m"}],"skills":[{"name":"a"}],"cases":[{"id":"c","input":"d","expect":["a"],"answers":{"m":{"a":2,"no_skill":1}}}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		path := fuzztest.File(t, "baseline.json", text)
		baseline, err := record.ReadBaseline(path)
		if fuzztest.Located(t, err); err != nil {
			return
		}
		run := baseline.AsRun(path)
		if run.Baseline = baseline; harness.Assess(run).Verdict.Status == "" {
			t.Fatal("it opens, and a run against it has no verdict")
		}
	})
}
