package drill

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = DescribeTable("A program has crashed",
	func(code int, log, says string) { Expect(ending{code: code, log: log}.crash()).To(HaveSuffix(says)) },
	Entry("in Python", 1, "Traceback (most recent call last):\n  File \"a.py\", line 1\nKeyError: 'id'\n", "trace: KeyError: 'id'"),
	Entry("in Node", 1, "TypeError: fetch failed\n    at pay (/a.js:3:9)\n\nNode.js v22\n", "trace: TypeError: fetch failed"),
	Entry("in Go", 2, "panic: no reply\n\ngoroutine 1 [running]:\nmain.main()\n", "trace: panic: no reply"),
	Entry("by a signal", -1, "", "signal"),
	Entry("by one that its shell reports", 139, "", "signal"),
)

var _ = DescribeTable("A program has not crashed",
	func(code int, log string) { Expect(ending{code: code, log: log}.crash()).To(BeEmpty()) },
	Entry("when it says why it gave up", 1, "Error: the shop did not answer at 12:30\n"),
	Entry("when it logs a trace and exits with a code of its own", 3, "Traceback (most recent call last):\nOSError\n"),
	Entry("when it logs a trace and carries on", 0, "Traceback (most recent call last):\nOSError\n"),
)
