package services_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = Describe("Reports, as other programs read them", Label("ci"), func() {
	var dir, program, checkout string
	BeforeEach(func() {
		dir, checkout = GinkgoT().TempDir(), addressOf("SKILLDRILL_TEST_CHECKOUT")
		var err error
		program, err = binary()
		Expect(err).NotTo(HaveOccurred())
		shell(dir, `"$1" init`, program)
	})

	DescribeTable("JUnit fits the schema of Jenkins's xUnit plugin",
		func(script, holds string) {
			const odd = `"\u0001\u001b[2J\u009b\uffff ]]></failure>&x; ##[error]\n::error::a"`
			project(dir).write("odd.json", `[{"id":`+odd+`,"input":`+odd+`,"expect":"order-lookup"}]`)
			Expect(shell(dir, script+` --format junit >junit.xml || true; xmllint --noout --schema "$2" junit.xml; cat junit.xml`,
				program, addressOf("SKILLDRILL_TEST_JUNIT_XSD"), checkout)).To(And(ContainSubstring("junit.xml validates"), ContainSubstring(holds)))
		},
		Entry("for a pass", `"$1" run`, `failures="0"`),
		Entry("for a failure with control characters", `"$1" run --cases odd.json`, "<failure"),
		Entry("for a run with no model", `"$1" run --model openai:m --no-model`, "<error"),
		Entry("for a tolerated miss", `"$1" run --cases odd.json --cases golden --min-accuracy 1/2`, "<skipped"),
		Entry("for drills", `cp -R "$3/examples/ops" .; "$1" drill --config ops --fault rate_limit`, `classname="drills"`),
	)

	It("a terminal gets colour unless NO_COLOR is set", func() {
		const onTerminal = `export TERM=xterm NO_COLOR="$2" PROGRAM="$1"; script -qec 'stty cols 100; "$PROGRAM" run' /dev/null`
		Expect(shell(dir, onTerminal, program, "")).To(ContainSubstring("\x1b[1;32mPASS"))
		Expect(shell(dir, onTerminal, program, "1")).To(And(ContainSubstring("PASS"), Not(MatchRegexp(`\x1b\[[\d;]*m`))))
	})
})
