package main

import (
	"database/sql"
	"fmt"
	"regexp"
	"strings"

	_ "modernc.org/sqlite" // the driver

	"github.com/skilldrill/skilldrill/examples/ops/programs/internal/diff"
	"github.com/skilldrill/skilldrill/examples/ops/programs/internal/review"
)

var driverNoise = regexp.MustCompile(`^SQL logic error: | \(\d+\)$`)

type input struct {
	Diff   string `json:"diff"`
	Schema string `json:"schema"`
}

type output struct {
	Findings []review.Finding `json:"findings"`
	Checked  int              `json:"checked"`
}

// inspect loads the schema into an empty database, runs the diff's migrations, and then prepares its
// queries, so that a query may use a column that the same change adds.
func inspect(in input) (output, error) {
	lines, err := diff.Added(in.Diff)
	if err != nil {
		return output{}, err
	}
	db, err := sql.Open("sqlite", ":memory:")
	if err != nil {
		return output{}, err
	}
	defer db.Close()
	db.SetMaxOpenConns(1) // each connection would have a database of its own
	if _, err := db.Exec(in.Schema); err != nil {
		return output{}, fmt.Errorf("the schema does not load: %s", complaint(err))
	}

	out := output{Findings: []review.Finding{}}
	var queries []diff.Line
	for _, block := range blocksOf(lines) {
		if strings.HasSuffix(block.File, ".sql") {
			_, err := db.Exec(block.Text)
			out.record(block.Place, "broken-migration", err)
		} else {
			queries = append(queries, queriesIn(block)...)
		}
	}
	for _, query := range queries {
		out.record(query.Place, "schema-mismatch", prepare(db, query.Text))
	}
	return out, nil
}

func prepare(db *sql.DB, query string) error {
	statement, err := db.Prepare(query)
	if err != nil {
		return err
	}
	return statement.Close()
}

func (o *output) record(at diff.Place, rule string, err error) {
	o.Checked++
	if err != nil {
		o.Findings = append(o.Findings, review.Finding{Place: at, Severity: review.High, Rule: rule, Message: complaint(err)})
	}
}

func complaint(err error) string { return driverNoise.ReplaceAllString(err.Error(), "") }
