package main

import (
	"encoding/json"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/faults/modelstub"
	"github.com/skilldrill/skilldrill/harness/history"
)

var _ = Describe("history", func() {
	var w *workspace
	BeforeEach(func() { w = newShop() })
	rowsOf := func(skill string) []history.Row {
		var table history.Table
		Expect(json.Unmarshal([]byte(w.skilldrill("history", skill, "--format", "json").Stdout), &table)).To(Succeed())
		return table.Rows
	}

	It("shows each skill version against each model version", func() {
		w.run(serve(perfect))
		edit("skills.yaml", "description: Returns", "version: 2.0.0, description: Pays")
		w.run(serve(always(modelstub.Reply{Text: "No.", Served: "june"})))
		Expect(rowsOf("refunds")).To(HaveExactElements(
			HaveField("Cells", And(HaveLen(1), HaveKeyWithValue("openai:stub", HaveField("Accuracy", count(4, 4))))),
			And(HaveField("Version", "2.0.0"), HaveField("Cells", HaveKeyWithValue("openai:stub (june)", HaveField("Accuracy", count(0, 4))))),
		))
		Expect(rowsOf("shipping")).To(ConsistOf(HaveField("Cells", HaveLen(2))))
		Expect(w.skilldrill("history").Stdout).To(contain("over 2 runs", "openai:stub (june)", "100.0% (4/4), FT 0/4"))
	})

	It("does not replace a whole result with a filtered one, or one that errors left incomplete", func() {
		w.run(serve(perfect))
		w.run(serve(perfect), "--id", "refunds-1")
		w.run(serve(perfectBut(failing(400, "rejected"), "refunds")))
		Expect(rowsOf("refunds")[0].Cells["openai:stub"].Accuracy).To(count(4, 4))
	})

	It("passes over a damaged record with a warning, and refuses an empty history", func() {
		Expect(w.skilldrill("history")).To(beRefused("no run"))
		w.skilldrill("run")
		write(".skilldrill/runs/damaged.jsonl", "{")
		Expect(w.skilldrill("history")).To(And(exitWith(exitPass), HaveField("Stderr", ContainSubstring("damaged.jsonl"))))
	})
})
