package target_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/harness/target"
)

var _ = DescribeTable("the texts in a writer's reply",
	func(reply string, texts ...string) { Expect(target.ReadTexts(reply)).To(HaveExactElements(texts)) },
	Entry("a JSON list", `["a b", " c "]`, "a b", "c"),
	Entry("among prose, in a fence", "See [1].\n```json\n[\"a\", \"b\"]\n```\nMore?", "a", "b"),
	Entry("under a key", `{"requests": [{"n": 1, "text": "a"}, "b"]}`, "a", "b"),
	Entry("cut short", `["a", "b", "the thi`, "a", "b"),
	Entry("after thinking", `<think>["x", "y"]</think>["a"]`, "a"),
	Entry("as lines", "Here:\r\n1. \"a\"\r\n- **b**\r\n* \"c\" or \"d\"", "a", "b", `"c" or "d"`),
	Entry("with control characters", `["a\u001b[2J\u202eb\nc", "\u0000"]`, "a[2Jb\nc"),
	Entry("objects with several texts", `[{"name": "a", "text": "b"}]`),
	Entry("prose", "I cannot help with that."),
)
