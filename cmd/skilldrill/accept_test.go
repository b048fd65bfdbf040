package main

import (
	"fmt"
	"os"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/faults/modelstub"
)

// newDescribedShop has three skills in folders, with ten cases each.
func newDescribedShop() *workspace {
	w := newWorkspace()
	writeSkill("skills/invoices", "Sends bills.")
	writeSkill("skills/refunds", "Returns money.")
	writeSkill("skills/shipping", "Tracks parcels.")
	writeCases(10, "invoices", "refunds", "shipping")
	return w
}

var _ = Describe("A baseline excuses only what a person accepted:", func() {
	var w *workspace
	var e *endpoint
	losing := func(inputs ...string) modelstub.Model { return perfectBut(modelstub.Reply{Text: "No."}, inputs...) }
	save := func(flags ...string) outcome { return w.run(e, append(flags, "--save-baseline", "baseline.json")...) }
	BeforeEach(func() {
		w, e = newDescribedShop(), serve(perfect)
		write("skilldrill.yaml", "baseline: baseline.json\n")
		Expect(save("--repeat", "3")).To(exitWith(exitPass))
	})

	It("a run that regressed is saved only with --accept, and later verdicts name the shortfall", func() {
		before := read("baseline.json")
		e.become(losing("refunds"))
		Expect(save()).To(And(exitWith(exitFail), HaveField("Stderr", contain("baseline not saved", "--accept"))))
		Expect(read("baseline.json")).To(Equal(before))

		Expect(save("--accept")).To(exitWith(exitPass))
		got := w.run(e)
		Expect(got).To(exitWith(exitPass))
		Expect(got.report().Reason).To(ContainSubstring("known shortfalls: accuracy, refunds: accuracy"))
		e.become(losing("refunds", "shipping"))
		Expect(w.run(e)).To(exitWith(exitFail))
	})

	It("saving shows the comparison with the file that it replaces, whatever the run was held against", func() {
		e.become(losing("refunds"))
		Expect(save("--baseline", "none").Stderr).To(contain("against the baseline in baseline.json", "refunds: accuracy regression"))
		Expect(w.skilldrill("report", "--save-baseline", "baseline.json")).To(exitWith(exitFail))
	})

	It("small losses, each saved, cannot take a suite under its threshold", func() {
		var lost []string
		for _, digit := range "23456789" {
			lost = append(lost, []string{"invoices ", "refunds ", "shipping "}[digit%3]+string(digit))
			e.become(losing(lost...))
			if len(lost) <= 6 {
				Expect(save()).To(exitWith(exitPass))
			} else {
				Expect(save()).To(And(exitWith(exitFail), HaveField("Stderr", ContainSubstring("below the earlier baseline"))))
			}
		}
	})

	It("a language model's first baseline needs --accept if it fails a threshold", func() {
		Expect(os.Remove("baseline.json")).To(Succeed())
		e.become(losing("refunds"))
		Expect(save().Stderr).To(ContainSubstring("fails in a first baseline"))
		Expect("baseline.json").NotTo(BeAnExistingFile())
	})

	It("new cases are held to the threshold", func() {
		writeCases(16, "refunds")
		e.become(losing("refunds 11", "refunds 12", "refunds 13", "refunds 14", "refunds 15", "refunds 16"))
		Expect(w.run(e, "--format", "table")).To(And(exitWith(exitFail), HaveField("Stdout", ContainSubstring("on 6 cases that the baseline lacks"))))
	})

	It("an edited skill may not lose most of its cases", func() {
		writeCases(4, "refunds")
		Expect(w.run(e)).To(exitWith(exitPass))
		edit("skills/refunds/SKILL.md", "Returns money", "Does things")
		Expect(w.run(e).failed()).To(ConsistOf("refunds: cases lost"))
	})

	It("an edited body that no case runs is named, even beside an edited description", func() {
		edit("skills/shipping/SKILL.md", "Tracks parcels", "Follows parcels")
		Expect(w.run(e).report().Reason).NotTo(ContainSubstring("untested"))
		edit("skills/shipping/SKILL.md", "Body", "Ruin")
		write("skills/refunds/scripts/pay.sh", "exit 1")
		Expect(w.run(e).report().Reason).To(ContainSubstring("untested: refunds, shipping"))
	})

	It("--accept alone is refused", func() {
		Expect(w.run(e, "--accept")).To(beRefused("--accept needs"))
		Expect(w.skilldrill("report", "--accept")).To(beRefused("--accept needs"))
	})
})

var _ = It("does not save a worse run over a baseline just because every case is new", func() {
	w := newWorkspace()
	writeSkill("skills/refunds", "Returns money.")
	writeSkill("skills/shipping", "Tracks parcels.")
	write("golden/all.yaml", "- {input: return money, expect: refunds}\n- {input: track parcels, expect: shipping}\n")
	Expect(w.skilldrill("run", "--save-baseline", "baseline.json")).To(exitWith(exitPass))
	write("golden/all.yaml", "- {input: zzz, expect: refunds}\n- {input: qqq, expect: shipping}\n")
	Expect(w.skilldrill("run", "--save-baseline", "baseline.json").Stderr).To(ContainSubstring("baseline not saved"))
})

var _ = It("holds a weak skill to its accepted level when all of its cases are new", func() {
	w, e := newDescribedShop(), serve(perfect)
	writeCases(60, "invoices", "shipping")
	var old, fresh strings.Builder
	for i := range 40 {
		fmt.Fprintf(&old, "- {input: %s %d, expect: refunds}\n", []string{"refunds", "other"}[i%2], i)
		fmt.Fprintf(&fresh, "- {input: other new %d, expect: refunds}\n", i)
	}
	e.become(func(request modelstub.Request) modelstub.Reply {
		if strings.HasPrefix(request.Input, "other") {
			return modelstub.Reply{Text: "No."}
		}
		return perfect(request)
	})
	write("golden/refunds.yaml", old.String())
	Expect(w.run(e, "--save-baseline", "baseline.json", "--accept")).To(exitWith(exitPass))
	write("golden/refunds.yaml", fresh.String())
	Expect(w.run(e, "--baseline", "baseline.json").failed()).To(ContainElement("refunds: accuracy"))
})

var _ = It("does not stretch an acceptance to thresholds that are set afterwards", func() {
	w, e := newDescribedShop(), serve(perfectBut(modelstub.Reply{Text: "No."}, "refunds 2"))
	Expect(w.run(e, "--save-baseline", "baseline.json", "--accept")).To(exitWith(exitPass))
	Expect(w.skilldrill("report", "--min-accuracy", "100%")).To(exitWith(exitFail))
})
