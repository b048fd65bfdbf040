package document_test

import (
	"bytes"
	"encoding/json"
	"testing"

	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/fuzztest"
	"github.com/skilldrill/skilldrill/internal/problem"
)

func FuzzDocument(f *testing.F) {
	f.Add(`{"a": [1, -2.5e3, true, null, "é\n\"", {}]}`)
	f.Add("a: &a {b: 0x10, c: .5}\nd: {<<: *a, e: !!int 7}\nf: |\n  text\n---\n")
	f.Fuzz(func(t *testing.T, text string) {
		at := problem.Position{Path: "f", Line: 1}
		for _, parse := range []parser{document.ParseYAML, document.ParseJSON} {
			node, err := parse([]byte(text), at)
			if fuzztest.Located(t, err); err != nil {
				continue
			}
			written := node.JSON()
			if !json.Valid(written) {
				t.Fatalf("written as %s, which is no JSON", written)
			}
			if again, err := document.ParseJSON(written, at); err == nil && !bytes.Equal(again.JSON(), written) && !bytes.Contains(written, []byte(`\ufffd`)) {
				t.Fatalf("%s reads back as %s", written, again.JSON())
			}
		}
	})
}
