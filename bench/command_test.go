//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gexec"
)

var _ = Describe("the command", Ordered, func() {
	var self string

	build := func(pkg string) string {
		path, err := gexec.Build("github.com/skilldrill/skilldrill/" + pkg)
		Expect(err).NotTo(HaveOccurred())
		return path
	}

	BeforeAll(func() {
		DeferCleanup(gexec.CleanupBuildArtifacts)
		self = build("bench")
	})

	It("verifies a small run of the real binary", func() {
		output, err := exec.Command(self, "-binary", build("cmd/skilldrill"), "-cases", "60", "-only", "throughput,replay,builtin,large,startup,lint").CombinedOutput()

		Expect(err).NotTo(HaveOccurred(), string(output))
		Expect(string(output)).To(And(
			MatchRegexp("`throughput`.* skilldrill .* 60 \\| 60 \\| 0 \\|\n.* bare client .* 60 \\| 60 \\| 0 \\|"),
			MatchRegexp("`replay`.* 60 \\| 0 \\| 0 \\|"),
			MatchRegexp("`builtin`.* 60 \\| 0 \\| 0 \\|"),
			MatchRegexp("`large`.* 60 \\| 60 \\| 0 \\|"),
			MatchRegexp("`startup`.* skilldrill "),
			MatchRegexp("`lint`: 60 skills.* skilldrill "),
		))
	})

	DescribeTable("fails a binary that only claims to have worked", func(name, complaint string) {
		idle := filepath.Join(GinkgoT().TempDir(), "idle")
		script := "#!/bin/sh\n" + `echo '{"models":[{"accuracy":{"hits":5}}]}'`
		Expect(os.WriteFile(idle, []byte(script), 0o755)).To(Succeed())

		output, err := exec.Command(self, "-binary", idle, "-cases", "5", "-only", name).CombinedOutput()

		Expect(err).To(HaveOccurred())
		Expect(string(output)).To(ContainSubstring(complaint))
	},
		Entry(nil, "throughput", "the endpoint answered 0 cases, not 5"),
		Entry(nil, "replay", "filling the cache"),
		Entry(nil, "startup", "no version"),
		Entry(nil, "lint", "0 skills were read, not 5"),
		Entry(nil, "dead", "exit code 0, not 3"),
	)
})
