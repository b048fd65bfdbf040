package casefile_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness/advice/casefile"
	"github.com/skilldrill/skilldrill/internal/fuzztest"
)

// FuzzReviewedFile holds that a case is either added for good, or refused with the file left as it was.
func FuzzReviewedFile(f *testing.F) {
	f.Add("", "Where is it?")
	f.Add("", "cut \xf2\xa2 short")
	f.Add("# written v1: 0a\r\ncases:\r\n  - {input: a, expect: [b], history: [user: c]}", "\"d\": e\n# f")
	f.Fuzz(func(t *testing.T, text, input string) {
		path := fuzztest.File(t, golden.Observed.File(), text)
		file, err := casefile.Open(filepath.Dir(path), golden.Observed, nil)
		if fuzztest.Located(t, err); err != nil {
			return
		}
		added := casefile.Case{Input: input, Expect: []string{"b"}, Note: input}
		if file.Add(added); len(file.Pending()) == 0 {
			return
		}
		if err := file.Save(); err != nil {
			if after, _ := os.ReadFile(path); string(after) != text {
				t.Fatalf("%v, yet the file changed", err)
			}
		} else if again, err := casefile.Open(filepath.Dir(path), golden.Observed, nil); err != nil || !again.Wrote(added) {
			t.Fatalf("the added case is not found again: %v", err)
		}
	})
}
