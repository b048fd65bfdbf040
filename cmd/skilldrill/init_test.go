package main

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = Describe("init", func() {
	It("makes a project that passes, and does not make it twice", func() {
		w := newWorkspace()
		Expect(w.skilldrill("init", "new").Stdout).To(ContainSubstring("next: skilldrill run --config new/skilldrill.yaml"))
		Expect(w.skilldrill("run", "--config", "new/skilldrill.yaml")).To(exitWith(exitPass))
		Expect(w.skilldrill("init", "new")).To(beRefused("exists already"))
	})

	It("leads to no verdict on skills that exist until they have cases", func() {
		w := newWorkspace()
		writeSkill(".claude/skills/refunds", "Returns money.")
		Expect(w.skilldrill("init").Stdout).To(contain("found 1 skill: refunds", "next: write requests"))
		Expect(w.skilldrill("run")).To(beRefused("no cases"))
		Expect(read("golden/cases.yaml")).To(ContainSubstring(`expect: "refunds"`))
		write("golden/cases.yaml", "cases: [{input: I want my money, expect: refunds}]")
		Expect(w.skilldrill("run")).To(exitWith(exitPass))
	})
})
