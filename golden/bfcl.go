package golden

import (
	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// isBFCL recognises a question or an answer of the Berkeley Function Calling Leaderboard.
func isBFCL(row *document.Node) bool {
	if len(row.Items) > 0 {
		row = row.Items[0]
	}
	return row.Get("input") == nil &&
		(row.Get("question") != nil && row.Get("function") != nil || row.Get("id") != nil && row.Get("ground_truth") != nil)
}

func refuseBFCL(at problem.Position) error {
	return problem.New(at, "BFCL files are not supported: each row brings its own tools, and a routing case is judged against one catalogue")
}
