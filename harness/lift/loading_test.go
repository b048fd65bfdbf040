package lift

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = DescribeTable("A statement is about loading a skill",
	func(statement string, want bool) { Expect(saysLoaded().MatchString(statement)).To(Equal(want)) },
	Entry(nil, "It uses the refund skill", true),
	Entry(nil, "The agent reads SKILL.md first", true),
	Entry(nil, "The skill was invoked", true),
	Entry(nil, "The `pdf` skill is loaded", true),
	Entry(nil, "The answer lists three skills of the candidate", false),
	Entry(nil, "It uses a polite tone", false),
)
