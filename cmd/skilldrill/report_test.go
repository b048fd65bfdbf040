package main

import (
	"encoding/xml"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/faults/modelstub"
)

type junit struct {
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
	Cases    []struct {
		Failure string `xml:"failure"`
	} `xml:"testsuite>testcase"`
}

func (o outcome) junit() junit {
	GinkgoHelper()
	var parsed junit
	Expect(xml.Unmarshal([]byte(o.Stdout), &parsed)).To(Succeed())
	return parsed
}

var _ = Describe("Reports", func() {
	var w *workspace
	BeforeEach(func() { w = newShop() })

	It("are drawn again from the record alone, as --out wrote them", func() {
		e := serve(perfectBut(calling("shipping"), "refunds"))
		live := w.run(e, "--format", "table", "--out", "out")
		Expect(os.RemoveAll("golden")).To(Succeed())
		Expect(os.Remove("skills.yaml")).To(Succeed())
		Expect(w.skilldrill("report")).To(Equal(live))
		for file, format := range map[string]string{"report.json": "json", "junit.xml": "junit", "report.md": "markdown"} {
			Expect(w.skilldrill("report", "out", "--format", format).Stdout).To(Equal(read("out/" + file)))
		}
		Expect(e.asked()).To(HaveLen(16))
	})

	It("can be judged again at other thresholds", func() {
		Expect(w.run(serve(perfectBut(calling("shipping"), "refunds 1")))).To(exitWith(exitPass))
		Expect(w.skilldrill("report", latestRecord().ID[:8], "--min-accuracy", "100%")).To(exitWith(exitFail))
		Expect(w.skilldrill("report", "lastest")).To(beRefused(`"latest"`))
	})

	It("fit one screen however much failed, unless --verbose asks for all", func() {
		writeCases(100, "invoices", "refunds", "shipping", "no_skill")
		got := w.run(serve(always(calling("refunds", "shipping"))), "--format", "table")
		Expect(got.Stdout).To(HavePrefix("FAIL: "))
		Expect(strings.Count(got.Stdout, "\n")).To(BeNumerically("<=", 40))
		misses, _, _ := strings.Cut(w.skilldrill("report", "--verbose").Stdout, "Upgrade requests")
		Expect(strings.Count(misses, "golden/")).To(Equal(400))
	})

	DescribeTable("have JUnit failures only in a failed run, and errors only in an undecided one",
		func(model modelstub.Model, failures, errors bool) {
			got := w.run(serve(model), "--format", "junit").junit()
			Expect([]bool{got.Failures > 0, got.Errors > 0}).To(Equal([]bool{failures, errors}))
		},
		Entry("a tolerated miss", perfectBut(calling("shipping"), "refunds 1"), false, false),
		Entry("a tolerated error", perfectBut(failing(400, "rejected"), "refunds 1"), false, false),
		Entry("a failure", perfectBut(calling("shipping"), "refunds"), true, false),
		Entry("an outage", always(failing(401, "expired")), false, true),
	)

	Describe("of hostile text", func() {
		const hostile = "\x1b[2J\u009b\u202e\r\n::error::forged ##[error] | <img src=x> ![a](http://evil.test) @team `x` ]]></failure>"
		var e *endpoint
		BeforeEach(func() {
			quoted := strings.ReplaceAll(strconv.QuoteToASCII(hostile), `\x`, `\u00`)
			write("golden/hostile.json", `[{"id":`+quoted+`,"input":`+quoted+`,"expect":"refunds","critical":true}]`)
			e = serve(func(request modelstub.Request) modelstub.Reply {
				if request.Input == "refunds 1" {
					return failing(400, "\n::error::forged")
				}
				return modelstub.Reply{Text: hostile, Served: hostile}
			})
		})

		It("give a terminal or a CI runner nothing to obey", func() {
			drawn := w.run(e, "--format", "table", "--verbose").Stdout + w.skilldrill("history").Stdout +
				w.skilldrill("route", hostile).Stdout + w.skilldrill("report", hostile).Stderr
			Expect(drawn).To(ContainSubstring("forged"))
			Expect(drawn).NotTo(MatchRegexp(`[\x1b\x{9b}\x{202e}\r]|(?m)^\s*::|##\[`))
		})

		It("make no tag, link, mention, code or table cell in Markdown", func() {
			drawn := w.run(e, "--format", "markdown").Stdout + w.skilldrill("history", "--format", "markdown").Stdout
			Expect(drawn).To(ContainSubstring(`\| \<img src=x\>`))
			Expect(drawn).NotTo(MatchRegexp("[^\\\\][<\\[`]|@team|://|\x1b"))
		})

		It("stay text in JUnit", func() {
			Expect(w.run(e, "--format", "junit").junit().Cases).To(ContainElement(HaveField("Failure", ContainSubstring("]]></failure>"))))
		})
	})
})

// Run the specs with UPDATE_SNAPSHOTS=1 to accept a change, and review it in the diff.
var _ = DescribeTable("Output matches its snapshot",
	func(name string, args ...string) {
		path, err := filepath.Abs(filepath.Join("testdata", "snapshots", name))
		Expect(err).NotTo(HaveOccurred())
		got := copyOfVersion1().skilldrill(args...)
		Expect(got.Stderr).To(BeEmpty())
		// The last digits of a fraction differ between processors.
		got.Stdout = regexp.MustCompile(`(\.\d{6})\d+`).ReplaceAllString(got.Stdout, "$1")
		if os.Getenv("UPDATE_SNAPSHOTS") != "" {
			write(path, got.Stdout)
		}
		Expect(got.Stdout).To(Equal(read(path)))
	},
	EntryDescription("%[1]s"),
	Entry(nil, "run.txt", "report", "before.jsonl"),
	Entry(nil, "run.md", "report", "before.jsonl", "--format", "markdown"),
	Entry(nil, "regression.txt", "report", "after.jsonl"),
	Entry(nil, "regression-verbose.txt", "report", "after.jsonl", "--verbose"),
	Entry(nil, "regression.md", "report", "after.jsonl", "--format", "markdown"),
	Entry(nil, "regression.json", "report", "after.jsonl", "--format", "json"),
	Entry(nil, "regression.xml", "report", "after.jsonl", "--format", "junit"),
	Entry(nil, "dry-run.txt", "run", "--dry-run"),
	Entry(nil, "help.txt", "--help"),
	Entry(nil, "help-run.txt", "run", "--help"),
)
