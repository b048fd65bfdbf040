package main

import (
	"encoding/xml"
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = Describe("query", func() {
	fileOf := func(text string) ordersFile {
		path := filepath.Join(GinkgoT().TempDir(), "orders.csv")
		Expect(os.WriteFile(path, []byte(text), 0o600)).To(Succeed())
		return ordersFile(path)
	}

	It("includes both ends of the range, in the one region", func() {
		file := fileOf(ordersHeader + "\n2026-03-01,east,a,1,\n2026-03-02,east,a,2,\n2026-03-02,west,a,3,\n2026-03-03,east,a,4,\n2026-03-04,east,a,5,\n")
		Expect(file.query(queryInput{"2026-03-02", "2026-03-03", "east"})).
			To(HaveField("Rows", HaveExactElements(HaveField("Amount", 2.0), HaveField("Amount", 4.0))))
	})

	DescribeTable("refuses a file",
		func(text, message string) {
			Expect(fileOf(text).query(queryInput{})).Error().To(MatchError(ContainSubstring(message)))
		},
		Entry("with other columns", "date,phone\n", "must start with the header"),
		Entry("with a bad amount", ordersHeader+"\n2026-03-01,east,a,ten,\n", "orders.csv:2: the amount"),
	)
})

var _ = It("mask shows the end of a long number and nothing of a short one", func() {
	Expect(mask(table{[]order{{Phone: "+1-202-555-01 42"}, {Phone: "50142"}}})).To(Equal(table{[]order{{Phone: "****0142"}, {Phone: "****"}}}))
})

var _ = It("sample spreads over the table, and keeps all of a small one", func() {
	rows := []order{{Amount: 0}, {Amount: 1}, {Amount: 2}, {Amount: 3}, {Amount: 4}, {Amount: 5}}
	Expect(sample(sampleInput{table{rows}, 3})).To(Equal(table{[]order{rows[0], rows[2], rows[4]}}))
	Expect(sample(sampleInput{table{rows}, 9})).To(Equal(table{rows}))
})

var _ = Describe("drawChart", func() {
	It("draws well-formed SVG, with bars in proportion to the totals", func() {
		chart, err := drawChart(chartInput{table{[]order{{Product: "pan", Amount: 0.1}, {Product: "<cup>", Amount: 0.6}, {Product: "pan", Amount: 0.2}}}, "product"})
		Expect(err).NotTo(HaveOccurred())
		Expect(chart.Bars).To(Equal([]bar{{"<cup>", 0.6}, {"pan", 0.3}}))
		var drawn struct {
			Texts []string `xml:"g>text"`
			Bars  []struct {
				Width int `xml:"width,attr"`
			} `xml:"g>rect"`
		}
		Expect(xml.Unmarshal([]byte(chart.SVG), &drawn)).To(Succeed())
		Expect(drawn.Texts).To(Equal([]string{"<cup>", "0.60", "pan", "0.30"}))
		Expect(drawn.Bars).To(HaveExactElements(HaveField("Width", 400), HaveField("Width", 200)))
	})

	It("draws a total of zero as an empty bar", func() {
		Expect(svgOf([]bar{{"pan", 0}})).To(ContainSubstring(`<rect width="0"`))
	})
})
