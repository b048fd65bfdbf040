package lint_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/skilldrill/skilldrill/harness/lint"
	"github.com/skilldrill/skilldrill/harness/project"
)

// descriptions are of 40 made-up words, of which a few are common and most are rare, as in real text.
func descriptions(count int) []string {
	words := rand.NewZipf(rand.New(rand.NewPCG(1, 2)), 1.1, 10, 20_000)
	all := make([]string, count)
	for i := range all {
		var text strings.Builder
		for range 40 {
			fmt.Fprintf(&text, "word%dx ", words.Uint64())
		}
		all[i] = text.String()
	}
	return all
}

func catalogueOf(count int) string {
	var text strings.Builder
	text.WriteString("skills:\n")
	for i, description := range descriptions(count) {
		fmt.Fprintf(&text, "  - {name: s%d, description: %s}\n", i, description)
	}
	return text.String()
}

// BenchmarkLint reads and checks 5,000 SKILL.md files.
func BenchmarkLint(b *testing.B) {
	dir := b.TempDir()
	for i, description := range descriptions(5000) {
		name := fmt.Sprint("s", i)
		folder := filepath.Join(dir, "skills", name)
		if err := os.MkdirAll(folder, 0o755); err != nil {
			b.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(folder, "SKILL.md"), []byte(markdown(name, description)), 0o644); err != nil {
			b.Fatal(err)
		}
	}
	for b.Loop() {
		if result, err := lint.Run(project.Flags{Config: dir}, lint.Options{}, noEnvironment); err != nil || result.Skills != 5000 {
			b.Fatal(result, err)
		}
	}
}
