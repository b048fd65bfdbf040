package main

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = Describe("Completion", func() {
	offered := func(w *workspace, line string) []string {
		lines := strings.Fields(w.skilldrill(append([]string{"__complete"}, strings.Split(line, " ")...)...).Stdout)
		return lines[:len(lines)-1] // the last is for the shell
	}

	DescribeTable("offers",
		func(line string, wanted ...string) {
			w := newShop()
			write("skilldrill.yaml", "models: {hosted: {model: m}}\nenvironments: {staging: {}, production: {}}\n")
			write("other/skilldrill.yaml", "models: {local: {model: m}, $(odd): {model: m}}\n")
			Expect(offered(w, line)).To(ConsistOf(wanted))
		},
		Entry("skills", "run --skill ", "invoices", "refunds", "shipping"),
		Entry("the next skill of a list", "run --skill invoices,r", "invoices,refunds"),
		Entry("skills not yet named", "skill promote refunds ", "invoices", "shipping"),
		Entry("no second skill where one is taken", "skill rollback refunds "),
		Entry("models", "run --model ", "builtin", "hosted"),
		Entry("those of --config, but none that a shell would expand", "run --config other --model ", "builtin", "local"),
		Entry("environments", "drill --env ", "production", "staging"),
		Entry("formats", "run --format j", "json", "junit"),
		Entry("only the verb's formats", "skill status --format j", "json"),
		Entry("faults", "drill --fault rate", "rate_limit"),
		Entry("uses", "init --ci dri", "drift", "drill"),
	)

	It("offers formats, and no skill, beside a broken project file", func() {
		w := newShop()
		write("skilldrill.yaml", "{")
		Expect(offered(w, "run --skill ")).To(BeEmpty())
		Expect(offered(w, "run --format ta")).To(ConsistOf("table"))
	})

	It("has a script for each shell", func() {
		for _, shell := range []string{"bash", "zsh", "fish", "powershell"} {
			Expect(newWorkspace().skilldrill("completion", shell).Stdout).To(contain("skilldrill", "__complete"))
		}
	})
})

var _ = It("--version names the build", func() {
	Expect(newWorkspace().skilldrill("--version").Stdout).To(MatchRegexp(`^skilldrill version \S+ \(go.+, \w+/\w+\)\n$`))
})
