package lint_test

import (
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/harness/lint"
	"github.com/skilldrill/skilldrill/harness/project"
)

var _ = Describe("A SKILL.md", func() {
	DescribeTable("is held to the specification",
		func(folder, text string, want ...string) {
			path := "skills/" + folder + "/SKILL.md"
			for i := range want {
				want[i] = strings.Replace(want[i], ":", " "+path+":", 1)
			}
			Expect(found(files{path: text}, "no-cases", "load-warning", "host-budget", "host-skips")).To(ConsistOf(want))
		},
		Entry("a good one", "orders", markdown("orders", good)),
		Entry("a Chinese name", "订单-2", markdown("订单-2", good)),
		Entry("capitals", "Orders", markdown("Orders", good), "name-format:2"),
		Entry("an underscore", "a_b", markdown("a_b", good), "name-format:2"),
		Entry("two hyphens", "a--b", markdown("a--b", good), "name-format:2"),
		Entry("a last hyphen", "a-", markdown("a-", good), "name-format:2"),
		Entry("64 characters", strings.Repeat("a", 64), markdown(strings.Repeat("a", 64), good)),
		Entry("65 characters", strings.Repeat("a", 65), markdown(strings.Repeat("a", 65), good), "name-format:2"),
		Entry("no name", "orders", "---\ndescription: "+good+"\n---\n", "name-format:1"),
		Entry("another folder", "sales", markdown("orders", good), "name-folder:2"),
		Entry("no description", "orders", "---\nname: orders\n---\n", "description-length:1"),
		Entry("1,024 characters, though more bytes", "orders", markdown("orders", "用于"+strings.Repeat("单", 1022))),
		Entry("1,025 characters", "orders", markdown("orders", "用于"+strings.Repeat("单", 1023)), "description-length:3"),
		Entry("an unquoted colon", "orders", markdown("orders", "Use when: sales are asked for"), "front-matter-yaml:3"),
		Entry("optional fields", "orders", markdown("orders", good+"\ncompatibility: [a]\nmetadata: b\nallowed-tools: {c: d}"),
			"front-matter-field:4", "front-matter-field:5", "front-matter-field:6"),
		Entry("a long body", "orders", markdown("orders", good)+strings.Repeat("line\n", 501), "body-length:1"),
		Entry("when_to_use", "orders", markdown("orders", "Totals orders.\nwhen_to_use: Questions on sales.")),
		Entry("no front matter, which is said once", "orders", "# Orders\n", "load-error:1"),
	)

	It("is checked together with the manifest beside it, each on its own lines", func() {
		Expect(found(files{
			"skills/orders/SKILL.md":      markdown("orders", "Totals orders."),
			"skills/orders/manifest.yaml": manifest + "input_schema:\n  properties:\n    all: {type: boolean}\n",
		}, "no-cases")).To(ConsistOf("no-when skills/orders/SKILL.md:3", "boolean-default skills/orders/manifest.yaml:5"))
	})
})

var _ = DescribeTable("A description",
	func(description string, when, whenNot bool) {
		result, err := try(files{"skills/a/SKILL.md": markdown("a", description)}, lint.Options{LintSwitches: project.LintSwitches{Enable: []string{"no-when-not"}}})
		Expect(err).NotTo(HaveOccurred())
		places := strings.Join(placesOf(result), "\n")
		Expect([]bool{!strings.Contains(places, "no-when "), !strings.Contains(places, "no-when-not ")}).To(Equal([]bool{when, whenNot}))
	},
	func(description string, when, whenNot bool) string {
		return fmt.Sprintf("%q says when: %t, and when not: %t", description, when, whenNot)
	},
	Entry(nil, "Totals orders.", false, false),
	Entry(nil, "Totals orders. Use for sales questions.", true, false),
	Entry(nil, "Totals orders. Not for single orders.", false, true),
	Entry(nil, "Totals orders. Don't use when one order is meant.", false, true),
	Entry(nil, "Prepares notes before a meeting.", true, false),
	Entry(nil, "Use after a sale. For refunds, use refund-order.", true, true),
	Entry(nil, "统计当前订单的数量和时间。", false, false),
	Entry(nil, "统计订单。当用户询问销售额时使用。", true, false),
	Entry(nil, "统计订单。不适用于单个订单。", false, true),
	Entry(nil, "統計訂單。適用於銷售問題。請勿查詢單筆訂單。", true, true),
	Entry("is not judged in another script", "Подсчитывает заказы за период.", true, true),
)

var _ = Describe("A pair of skills", func() {
	list := func(first, second string) files {
		return files{"skills.yaml": "skills:\n  - {name: a, description: " + first + "}\n  - {name: b, description: " + second + "}\n"}
	}
	const refunds = "Refunds the payment of a faulty order to the card"

	DescribeTable("is found once",
		func(first, second string, want ...string) {
			Expect(found(list(first, second), "no-cases", "no-when")).To(ConsistOf(want))
		},
		Entry("with one description", refunds, refunds, "collision skills.yaml:2"),
		Entry("even if that says when not", refunds+". Not for gifts", refunds+". Not for gifts", "collision skills.yaml:2"),
		Entry("in other inflections", refunds, "Refund payments of faulty orders to cards", "collision skills.yaml:2"),
		Entry("in Chinese", "查询订单总数和平均金额", "查询订单总数与平均金额", "collision skills.yaml:2"),
		Entry("when they are only alike", refunds, "Refunds the payment of a faulty order as a voucher", "look-alike skills.yaml:2"),
		Entry("unless one says when not", refunds, "Refunds the payment of a faulty order as a voucher. Not for cash"),
		Entry("and never when they differ", refunds, "Tracks the parcel of an order"),
		Entry("with one example", refunds+", examples: [Help me]", "Tracks parcels, examples: [help me]", "collision skills.yaml:3"),
	)

	It("is let be when each is for a product of its own", func() {
		Expect(found(files{"skills.yaml": "skills:\n  - {name: stripe-refund, description: " + refunds + " in Stripe}\n  - {name: adyen-refund, description: " + refunds + " in Adyen}\n"},
			"no-cases", "no-when")).To(BeEmpty())
	})

	It("collides by names that differ only in punctuation", func() {
		Expect(found(files{"skills.yaml": strings.Replace(twoGood, "parcels", "or_ders", 1)}, "no-cases")).To(ConsistOf(HavePrefix("collision")))
	})

	It("is found among thousands, and copies give one finding each", func() {
		text := catalogueOf(3000) + "  - {name: x, description: " + refunds + "}\n  - {name: y, description: " + refunds + "}\n"
		Expect(found(files{"skills.yaml": text}, "no-cases", "no-when", "look-alike")).To(ConsistOf("collision skills.yaml:3002"))
		text = "skills:\n"
		for i := range 1500 {
			text += fmt.Sprintf("  - {name: s%d, description: %s}\n", i, good)
		}
		Expect(found(files{"skills.yaml": text}, "no-cases")).To(HaveLen(1499))
	})
})

var _ = DescribeTable("A manifest",
	func(rest string, want ...string) {
		for i := range want {
			want[i] = strings.Replace(want[i], ":", " skills/o/manifest.yaml:", 1)
		}
		Expect(found(files{"skills/o/manifest.yaml": manifest + rest}, "no-cases")).To(ConsistOf(want))
	},
	Entry("may require three parameters", "input_schema: {required: [a, b, c]}"),
	Entry("may not require four", "input_schema:\n  type: object\n  required:\n    - a\n    - b\n    - c\n    - d", "many-required:5"),
	Entry("does not count nullable ones", "input_schema: {required: [a, b, c, d], properties: {a: {}, b: {}, c: {}, d: {type: [string, 'null']}}}"),
	Entry("may hold a list of rows", "input_schema: {properties: {rows: {items: {properties: {a: {}}}}}}"),
	Entry("may not nest three objects", "input_schema:\n  properties:\n    a:\n      properties:\n        b:\n          properties:\n            c: {}", "deep-nesting:9"),
	Entry("nor nest itself", "input_schema: {properties: {child: {$ref: '#'}}}", "deep-nesting:3"),
	Entry("may not mix types", "input_schema:\n  properties:\n    a: {type: [string, integer]}\n    b: {oneOf: [{type: string}, {type: array}]}", "union-type:5", "union-type:6"),
	Entry("may allow null, or list values", "input_schema: {properties: {a: {anyOf: [{type: string}, {type: 'null'}]}, b: {oneOf: [{const: x}, {const: y}]}}}"),
	Entry("needs a default for an optional boolean", "input_schema:\n  required: [a]\n  properties:\n    a: {type: boolean}\n    b: {type: boolean, default: false}\n    c: {type: boolean}", "boolean-default:8"),
	Entry("may give it beside alternatives", "input_schema: {properties: {a: {default: false, anyOf: [{type: boolean}, {type: 'null'}]}}}"),
	Entry("needs an example of a format", "input_schema:\n  properties:\n    a: {format: date}\n    b: {pattern: '^x+$'}\n    c: {format: email}\n    d: {format: date, examples: ['2026-01-31']}\n    e: {format: date, description: 格式为 YYYY-MM-DD}", "format-example:5", "format-example:6"),
	Entry("has a misspelt keyword reported once", "input_schema:\n  properties:\n    a: {min_length: 1}", "schema-keyword:5"),
	Entry("may not require what it does not declare", "input_schema:\n  properties: {day: {}}\n  required: [dya]", "required-unknown:5"),
	Entry("needs a rule for figures", "output_schema: {properties: {total: {type: number}}}", "no-business-rule:3"),
	Entry("needs none for one figure within bounds", "output_schema: {properties: {total: {type: number, minimum: 0}}}"),
	Entry("needs none for text", "output_schema: {properties: {id: {type: string}}}"),
	Entry("needs it in CEL", "output_schema: {properties: {total: {type: number}}}\nvalidation_rules:\n  business:\n    - output.total >= 0\n    - it is never odd", "business-rule:7"),
	Entry("may retry a read", "auth: {scope: read_only}\nruntime: {retry_policy: safe_retry}"),
	Entry("may not retry an effect", "side_effects: [mails]\nruntime:\n  max_retries: 1\n  retry_policy: safe_retry", "unsafe-retry:6"),
	Entry("nor in the flat spelling", "side_effects: [mails]\nretryable: true", "unsafe-retry:4"),
	Entry("may not read only, and have effects", "side_effects: [mails]\nauth: {scope: read_only}", "effect-scope:3"),
	Entry("has its inputs checked, in skill.yaml's spelling", "inputs:\n  a: {type: string}\n  all: {type: boolean}", "boolean-default:5"),
)

var _ = It("checks the schemas of imported tools, which the loader leaves alone", func() {
	Expect(found(files{"skills/tools.json": `[{"type": "function", "function": {"name": "orders", "description": "` + good + `",
		"parameters": {"properties": {
			"a": {"maxlength": 3},
			"b": {"type": "boolean"}}}}}]`}, "no-cases")).To(ConsistOf("schema-keyword skills/tools.json:3", "boolean-default skills/tools.json:4"))
})
