package improve

import (
	"strings"
	"testing"
	"unicode"

	"github.com/skilldrill/skilldrill/internal/fuzztest"
	"github.com/skilldrill/skilldrill/skills"
)

func FuzzCandidates(f *testing.F) {
	f.Add(`["Refunds an order.", "Refunds\nan order.", "", "a\u0007"]`)
	f.Fuzz(func(t *testing.T, text string) {
		plan := &Plan{skill: &skills.Skill{}}
		fuzztest.Located(t, plan.readCandidates(fuzztest.File(t, "candidates.json", text)))
		for _, c := range plan.Result.Candidates {
			if c.SetAside == "" && (c.Description == "" || strings.ContainsFunc(c.Description, unicode.IsControl)) {
				t.Fatalf("%q would be tried", c.Description)
			}
		}
	})
}
