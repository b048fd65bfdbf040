package main

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/skilldrill/skilldrill/examples/ops/programs/internal/diff"
	"github.com/skilldrill/skilldrill/examples/ops/programs/internal/review"
)

type autofixInput struct {
	Diff     string           `json:"diff"`
	Findings []review.Finding `json:"findings"`
}

type autofixOutput struct {
	Patches []patch `json:"patches"`
}

// patch rewrites one line. Its diff has no context, as for git apply --unidiff-zero.
type patch struct {
	diff.Place
	Diff string `json:"diff"`
}

// suggestFixes writes one patch for each line with findings that have a mechanical fix. It changes no file.
func suggestFixes(in autofixInput) (autofixOutput, error) {
	lines, err := diff.Added(in.Diff)
	if err != nil {
		return autofixOutput{}, err
	}
	broken := map[diff.Place][]string{}
	for _, finding := range in.Findings {
		broken[finding.Place] = append(broken[finding.Place], finding.Rule)
	}
	patches, all := []patch{}, slices.Concat(securityRules(), styleRules())
	for _, line := range lines {
		if slices.Contains(broken[line.Place], secretRule) {
			continue // a patch would copy the secret into the review
		}
		if fixed := all.fix(line.Text, broken[line.Place]); fixed != line.Text {
			const layout = "--- a/%[1]s\n+++ b/%[1]s\n@@ -%[2]d +%[2]d @@\n-%[3]s\n+%[4]s\n"
			patches = append(patches, patch{line.Place, fmt.Sprintf(layout, line.File, line.Line, line.Text, fixed)})
		}
	}
	return autofixOutput{patches}, nil
}

func (all rules) fix(text string, broken []string) string {
	for _, r := range all {
		if r.fix != nil && slices.Contains(broken, r.name) {
			text = regexp.MustCompile(r.pattern).ReplaceAllString(text, *r.fix)
		}
	}
	return text
}
