package main

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/harness/runner"
)

var _ = DescribeTable("The progress bar never wraps",
	func(columns int, want string) {
		Expect(progressBar(runner.Progress{Done: 1, Total: 2}, "1/2 trials", columns)).To(Equal(want))
	},
	Entry("on a wide terminal", 80, "[============            ] 1/2 trials"),
	Entry("on a narrow one", 18, "[==  ] 1/2 trials"),
	Entry("with no room for a bar", 4, "1/2"),
)
