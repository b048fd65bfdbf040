package main

import (
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = Describe("inspect", func() {
	const schema = "CREATE TABLE orders (id INTEGER PRIMARY KEY, total REAL);"
	adding := func(file string, lines ...string) string {
		return fmt.Sprintf("+++ b/%s\n@@ -0,0 +1,%d @@\n+%s\n", file, len(lines), strings.Join(lines, "\n+"))
	}

	DescribeTable("reports what SQLite refuses",
		func(change string, line int, message string) {
			Expect(inspect(input{change, schema})).To(HaveField("Findings", ConsistOf(And(HaveField("Line", line), HaveField("Message", message)))))
		},
		Entry("a column", adding("a.py", "x = 1", `run("SELECT price FROM orders WHERE id = ?;", id)`), 2, "no such column: price"),
		Entry("a table, over several lines", adding("a.go", "q := `", "DELETE FROM", "carts`"), 1, "no such table: carts"),
		Entry("in triple quotes", adding("a.py", `q = """`, "update orders set paid = 1", `"""`), 1, "no such column: paid"),
		Entry("a migration", adding("1.sql", "ALTER TABLE orders", "ADD total REAL;"), 1, "duplicate column name: total"),
	)

	DescribeTable("finds nothing in",
		func(change string, checked int) {
			Expect(inspect(input{change, schema})).To(And(HaveField("Findings", BeEmpty()), HaveField("Checked", checked)))
		},
		Entry("a sound query", adding("a.py", `run("SELECT \"total\" FROM orders WHERE id = 'x'")`), 1),
		Entry("a column that a later file adds", adding("a.py", `"SELECT note FROM orders"`)+adding("z.sql", "ALTER TABLE orders ADD note;"), 2),
		Entry("prose", adding("a.py", `say("Select a file from the list")`), 0),
		Entry("SQL that is completed later", adding("a.py", `"SELECT id FROM orders WHERE id = " + id`, `f"SELECT id FROM {name}"`), 0),
	)

	It("fails on a schema that does not load", func() {
		Expect(inspect(input{adding("a.py", "x"), "CREATE TABEL t"})).Error().To(MatchError(ContainSubstring("the schema does not load")))
	})
})
