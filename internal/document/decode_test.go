package document_test

import (
	"encoding/json"
	"net/netip"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/problem"
)

var _ = Describe("decoding", func() {
	type settings struct {
		At      problem.Position           `json:"-"`
		Version string                     `json:"version"`
		Tags    []string                   `json:"tags"`
		Repeat  *int                       `json:"repeat"`
		Share   float64                    `json:"share"`
		Live    bool                       `json:"live"`
		Host    netip.Addr                 `json:"host"`
		Extra   map[string]json.RawMessage `json:"extra"`
	}
	node := func(text string) *document.Node {
		parsed, err := parse(document.ParseYAML, text)
		Expect(err).NotTo(HaveOccurred())
		return parsed
	}

	It("takes values as people write them", func() {
		var got settings
		Expect(document.Decode(node("\nVersion: 1.10\ntags: one\nrepeat: '3'\nshare: .5\nlive: yes\nhost: 127.0.0.1\nextra: {a: null}"), &got)).To(BeEmpty())
		Expect(got).To(Equal(settings{
			At: problem.Position{Path: "f", Line: 2}, Version: "1.10", Tags: []string{"one"}, Repeat: new(3), Share: 0.5, Live: true,
			Host: netip.MustParseAddr("127.0.0.1"), Extra: map[string]json.RawMessage{"a": []byte("null")},
		}))
	})

	It("reports every mistake at once", func() {
		Expect(document.Decode(node("verison: 1\ntags: [[a]]\nrepeat: 1.5\nshare: .nan\nlive: maybe\nhost: x\nLIVE: true"), new(settings))).To(HaveExactElements(
			MatchError(`f:1: unknown key "verison"; did you mean "version"?`),
			MatchError("f:2: an item of tags must be text, not a list"),
			MatchError(`f:3: repeat must be a whole number, not "1.5"`),
			MatchError(`f:4: share must be a number, not ".nan"`),
			MatchError(`f:5: live must be true or false, not "maybe"`),
			MatchError(HavePrefix("f:6: host: ")),
			MatchError(`f:7: key "LIVE" is given twice, in different letter case`),
		))
	})

	It("ignores unknown keys when lenient, but not wrong values", func() {
		Expect(document.DecodeLenient(node("other: 1\nlive: maybe"), new(settings))).To(ConsistOf(MatchError(HavePrefix("f:2: live"))))
	})
})
