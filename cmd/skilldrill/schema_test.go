package main

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/internal/schema"
)

var _ = Describe("schema", func() {
	It("prints a schema that needs no other file", func() {
		printed, err := schema.Compile([]byte(newWorkspace().skilldrill("schema", "project").Stdout))
		Expect(err).NotTo(HaveOccurred())
		Expect(printed.Validate(map[string]any{"repeat": 2})).To(BeEmpty())
		Expect(printed.Validate(map[string]any{"repeats": 2})).To(ConsistOf(ContainSubstring("repeats")))
	})

	It("names the kinds when it is given none, or a wrong one", func() {
		w := newWorkspace()
		Expect(w.skilldrill("schema")).To(beRefused("manifest", "workflow"))
		Expect(w.skilldrill("schema", "case")).To(beRefused(`did you mean "cases"`))
	})
})
