package main

import (
	"regexp"
	"strings"

	"github.com/skilldrill/skilldrill/examples/ops/programs/internal/diff"
	"github.com/skilldrill/skilldrill/examples/ops/programs/internal/review"
)

// rule finds a fault in one line of code.
type rule struct {
	name     string
	severity review.Severity
	suffix   string // of the files that it applies to; empty for all
	pattern  string
	message  string  // never quotes the line, which may hold a secret
	fix      *string // replaces what the pattern matched; nil if the fix takes judgement
}

type rules []rule

type checkInput struct {
	Diff string `json:"diff"`
}

type checkOutput struct {
	Findings []review.Finding `json:"findings"`
}

// check applies the rules to the added lines only: the rest is not this change's fault.
func (all rules) check(in checkInput) (checkOutput, error) {
	lines, err := diff.Added(in.Diff)
	if err != nil {
		return checkOutput{}, err
	}
	findings := []review.Finding{}
	for _, r := range all {
		pattern := regexp.MustCompile(r.pattern)
		for _, line := range lines {
			if strings.HasSuffix(line.File, r.suffix) && pattern.MatchString(line.Text) {
				findings = append(findings, review.Finding{Place: line.Place, Severity: r.severity, Rule: r.name, Message: r.message})
			}
		}
	}
	return checkOutput{findings}, nil
}
