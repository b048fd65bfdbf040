package main

import (
	"regexp"
	"strings"

	"github.com/skilldrill/skilldrill/examples/ops/programs/internal/diff"
)

var (
	// A string literal; then what follows it, if that joins it to more text or formats it.
	literal = regexp.MustCompile(`(?s)("""(?:.*?)"""|` + "`[^`]*`" + `|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')(\s*[+%])?`)
	// Keywords are in one case, which tells a query from "Select a file from the list".
	queryStart = regexp.MustCompile(`(?s)^(?:SELECT\s.*\sFROM|INSERT\s+INTO|UPDATE\s.*\sSET|DELETE\s+FROM|select\s.*\sfrom|insert\s+into|update\s.*\sset|delete\s+from)\s`)
	formatted  = regexp.MustCompile(`%[sdv]\b|\{\w*\}`)
)

// blocksOf joins each run of adjacent lines into one, since SQL often spans several.
func blocksOf(lines []diff.Line) []diff.Line {
	var blocks []diff.Line
	for i, line := range lines {
		if i > 0 && lines[i-1].Place == (diff.Place{File: line.File, Line: line.Line - 1}) {
			blocks[len(blocks)-1].Text += "\n" + line.Text
		} else {
			blocks = append(blocks, line)
		}
	}
	return blocks
}

// queriesIn returns the SQL in a block's string literals. SQL that is completed at run time cannot be tried.
func queriesIn(block diff.Line) []diff.Line {
	var queries []diff.Line
	for _, at := range literal.FindAllStringSubmatchIndex(block.Text, -1) {
		quoted, continued := block.Text[at[2]:at[3]], at[4] >= 0
		quote := quoted[:1]
		text := strings.TrimSpace(strings.NewReplacer(`\`+quote, quote, `\n`, " ").Replace(unquoted(quoted)))
		if queryStart.MatchString(text) && !continued && !formatted.MatchString(text) {
			query := diff.Line{Place: block.Place, Text: strings.TrimSuffix(text, ";")}
			query.Line += strings.Count(block.Text[:at[0]], "\n")
			queries = append(queries, query)
		}
	}
	return queries
}

func unquoted(quoted string) string {
	if inner, triple := strings.CutPrefix(quoted, `"""`); triple {
		return strings.TrimSuffix(inner, `"""`)
	}
	return quoted[1 : len(quoted)-1]
}
