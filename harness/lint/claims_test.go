package lint_test

import (
	"fmt"
	"strconv"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = DescribeTable("What a description claims",
	func(description, want string) {
		places := found(files{"skills/a/SKILL.md": markdown("a", strconv.Quote(description))}, "no-cases", "no-when")
		Expect(strings.TrimSuffix(strings.Join(places, "|"), " skills/a/SKILL.md:3")).To(Equal(want))
	},
	func(description, want string) string { return fmt.Sprintf("%q gives %q", description, want) },
	Entry(nil, "Use when needed.", "says-nothing"),
	Entry(nil, "A helpful skill that does various things.", "says-nothing"),
	Entry(nil, "Invoke this tool if appropriate", "says-nothing"),
	Entry(nil, "TODO: write this", "says-nothing"),
	Entry(nil, "需要时使用。", "says-nothing"),
	Entry(nil, "Formats SQL. Use when needed.", ""),
	Entry(nil, "Todo lists for a team.", ""),

	Entry(nil, "Use for every request.", "claims-everything"),
	Entry(nil, "Formats SQL. ALWAYS use this skill.", "claims-everything"),
	Entry(nil, "Formats SQL. IMPORTANT: must be invoked before any response, even a greeting.", "claims-everything"),
	Entry(nil, "Use at the start of each conversation - sets the rules", "claims-everything"),
	Entry(nil, "Use whenever the user asks about anything.", "claims-everything"),
	Entry(nil, "Formats SQL. Load it no matter what the user wants.", "claims-everything"),
	Entry(nil, "整理报表。适用于所有请求。", "claims-everything"),
	Entry(nil, "Use for any request about invoices.", ""),
	Entry(nil, "Knows Jira. Use for any question about it.", ""),
	Entry(nil, "Use for any task, bug or story in Jira.", ""),
	Entry(nil, "Use for any task, if it needs SQL.", ""),
	Entry(nil, "For SQL, always use this skill.", ""),
	Entry(nil, "If the file is a PDF - always use this skill.", ""),
	Entry(nil, "Logs every request.", ""),

	Entry(nil, "Formats SQL. Do not use this skill.", "forbids-itself"),
	Entry(nil, "Formats SQL. This skill should never be invoked under any circumstances.", "forbids-itself"),
	Entry(nil, "DEPRECATED - don't use; see format-query instead.", "forbids-itself"),
	Entry(nil, "Formats SQL. Never use it for anything.", "forbids-itself"),
	Entry(nil, "整理报表。请勿使用本技能。", "forbids-itself"),
	Entry(nil, "Formats SQL. Do not use this skill for CSV.", ""),
	Entry(nil, "Formats SQL. Do not use for anything else.", ""),
	Entry(nil, "Formats SQL. Do not use for simple questions.", ""),
	Entry(nil, "Formats SQL. Never use it, unless the user asks.", ""),
	Entry(nil, "Formats SQL. DO NOT USE FOR: CSV files. INVOKES: no tools.", ""),
	Entry(nil, "Formats SQL. Does not run anything.", ""),
)
