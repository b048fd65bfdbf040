package golden_test

import (
	"encoding/csv"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/skilldrill/skilldrill/golden"
)

var _ = Describe("Loading a table", func() {
	inScratchFolder()

	DescribeTable("reads what a spreadsheet saves as it reads a clean file",
		func(name, text string) {
			Expect(contentOf(mustLoad(writeFile(name, text)))).To(Equal([]golden.Case{
				{Input: "Sales, please", Expect: []string{"orders", "refunds"}, Critical: true},
			}))
		},
		Entry("clean", "a.csv", "input,expect,critical\n\"Sales, please\",\"orders,refunds\",true\n"),
		Entry("a byte-order mark and CRLF", "a.csv", "\ufeffinput,expect,critical\r\n\"Sales, please\",orders;refunds,TRUE\r\n"),
		Entry("semicolons", "a.csv", "input;expect;critical\nSales, please;orders, refunds;TRUE"),
		Entry("tabs around an empty cell", "a.tsv", "input\ttags\texpect\tcritical\nSales, please\t\torders|refunds\tTRUE"),
		Entry("a sep= line", "a.csv", "sep=;\ninput;expect;critical\nSales, please;orders|refunds;1"),
		Entry("titles above the header", "a.csv", "\"Routing\" cases, May;;\nID;42;\n\ninput;expect;critical\nSales, please;orders|refunds;yes"),
		Entry("empty rows and columns", "a.csv", ",,,,\n,input,,expect,critical,\n,,,,\n,\"Sales, please\",,orders|refunds,TRUE,\n, ,,,\n"),
		Entry("letter case and spaces", "a.csv", " Input , EXPECT,Critical\u00a0\n \"Sales, please\", Orders | refunds , True "),
		Entry("a list with an item a line", "a.csv", "input,expect,critical\n\"Sales, please\",\"orders\nrefunds\",true"),
		Entry("the header again", "a.csv", "input,expect,critical\n\"Sales, please\",orders|refunds,true\ninput,expect,critical"),
	)

	It("keeps a quote inside an unquoted cell", func() {
		Expect(inputsOf(mustLoad(writeFile("a.csv", "input,expect\nA 27\" screen,orders\nnext,orders")))).To(Equal([]string{`A 27" screen`, "next"}))
	})

	It("does not split a skill's own name", func() {
		suite, err := golden.Load(shopCatalogue("a|b"), writeFile("a.csv", "input,expect\nx,a|b"))
		Expect(err).NotTo(HaveOccurred())
		Expect(suite.Cases[0].Expect).To(ConsistOf("a|b"))
	})

	DescribeTable("reads a pass as a spreadsheet spells it",
		func(written string) {
			Expect(mustLoad(writeFile("a.csv", "input;expect;pass\nx;orders;"+written)).Cases[0].Pass.Compare(8, 10)).To(BeZero())
		},
		EntryDescription("%s"), Entry(nil, "0,8"), Entry(nil, "80,00 %"), Entry(nil, "'8/10"),
	)

	DescribeTable("explains a pass that became a date",
		func(written string) {
			Expect(loadProblems(writeFile("a.csv", "input,expect,pass\nx,orders,"+written))).To(ConsistOf(HavePrefix(`a.csv:2: pass: "` + written + `" looks like a date`)))
		},
		EntryDescription("%s"),
		Entry(nil, "10-Aug"), Entry(nil, "Aug-10"), Entry(nil, "08. Okt"), Entry(nil, "8/10/2026"), Entry(nil, "2026-08-10"), Entry(nil, "8月10日"), Entry(nil, "46244"),
	)

	DescribeTable("refuses a table, with the line and the cause",
		func(text string, messages ...string) {
			problems := loadProblems(writeFile("a.csv", text))
			Expect(problems).To(HaveLen(len(messages)))
			for i, message := range messages {
				Expect(problems[i]).To(HavePrefix("a.csv:" + message))
			}
		},
		Entry("no header", "Sales?,orders", "1: no header row"),
		Entry("an unknown column, and what lies below it", "input,expect,tag\nx,order,a", `1: unknown column "tag"; did you mean "tags"?`, `2: expect: "order"`),
		Entry("a misspelt label column", "input,expected\nx,orders", `1: the header has no "expect"`, `1: unknown column "expected"; did you mean "expect"?`),
		Entry("no input column", "id,expect\n1,orders", `1: the header has no "input"`),
		Entry("a column given twice", "input,expect,Expect\nx,orders,refunds", `1: column "expect" is given twice`),
		Entry("a cell past the last column", "input,expect\nx,orders,refunds", `2: "refunds" is in column 3, which has no name`),
		Entry("an unclosed quote", "expect,input\norders,x\norders,\"y\norders,z\n", "3: a quoted cell must end with its closing quote"),
		Entry("a mistake after a broken row", "input,expect\n\"x\" y,orders\nz,order", "2: a quoted cell", `3: expect: "order"`),
		Entry("a label after a cell of several lines", "input,expect\n\"x\n\ny\",order", `4: expect: "order"`),
	)

	It("reads back any inputs that were written, each with its line", func() {
		input := rapid.StringOfN(rapid.RuneFrom([]rune("ab 天,;|\t\n\"'#=")), 1, 12, -1).Filter(func(s string) bool { return s == strings.TrimSpace(s) })
		checkSeeded(func(t *rapid.T) {
			g, inputs := NewWithT(t), rapid.SliceOfN(input, 1, 8).Draw(t, "inputs")
			var text strings.Builder
			var lines []int
			writer := csv.NewWriter(&text)
			writer.Comma, writer.UseCRLF = rapid.SampledFrom([]rune(",;\t|")).Draw(t, "delimiter"), rapid.Bool().Draw(t, "crlf")
			g.Expect(writer.WriteAll([][]string{{"expect", "input"}})).To(Succeed())
			for _, input := range inputs {
				lines = append(lines, strings.Count(text.String(), "\n")+1)
				g.Expect(writer.WriteAll([][]string{{"orders", input}})).To(Succeed())
			}
			suite, err := golden.Load(shopCatalogue(), writeFile("a.csv", text.String()))
			g.Expect(err).NotTo(HaveOccurred())
			g.Expect(inputsOf(suite)).To(Equal(inputs))
			g.Expect(linesOf(suite)).To(Equal(lines))
		})
	})
})
