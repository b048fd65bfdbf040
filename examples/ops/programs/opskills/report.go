package main

import (
	"cmp"
	"slices"

	"github.com/skilldrill/skilldrill/examples/ops/programs/internal/review"
)

type reportInput struct {
	Findings []review.Finding `json:"findings"`
	Top      int              `json:"top"`
}

type reportOutput struct {
	Findings []review.Finding `json:"findings"`
	Omitted  int              `json:"omitted"`
	Blocking bool             `json:"blocking"`
}

// rankFindings lists the worst findings and counts the rest. A critical one is listed even past the limit.
func rankFindings(in reportInput) (reportOutput, error) {
	all := in.Findings
	slices.SortStableFunc(all, func(a, b review.Finding) int {
		return cmp.Or(cmp.Compare(a.Severity.Rank(), b.Severity.Rank()), cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
	listed := min(in.Top, len(all))
	for listed < len(all) && all[listed].Severity == review.Critical {
		listed++
	}
	blocking := len(all) > 0 && all[0].Severity.Rank() <= review.High.Rank()
	return reportOutput{Findings: all[:listed], Omitted: len(all) - listed, Blocking: blocking}, nil
}
