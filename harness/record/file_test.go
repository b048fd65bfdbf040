package record_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness/record"
)

var _ = Describe("A record file", func() {
	var run *record.Run
	var path string
	var text []byte
	BeforeEach(func() {
		path = filepath.Join(GinkgoT().TempDir(), record.FileName)
		run = &record.Run{
			Header: record.Header{FormatVersion: record.FormatVersion, ID: "run", Repeat: 1},
			Cases:  []golden.Case{{ID: "a", Input: "two\nlines", Expect: []string{"x"}}},
			Trials: []record.Trial{{Model: "m", Case: "a", Outcome: golden.Correct, Transcript: transcript.Transcript{Decision: route.Decision{Fired: []string{"x"}, Raw: "{\n}"}}}},
			End:    &record.End{},
		}
		writer, err := record.Create(path, run)
		Expect(err).NotTo(HaveOccurred())
		Expect(writer.Close(run.End)).To(Succeed())
		text, err = os.ReadFile(path)
		Expect(err).NotTo(HaveOccurred())
	})
	readAs := func(text []byte) (*record.Run, error) {
		Expect(os.WriteFile(path, text, 0o644)).To(Succeed())
		return record.Read(path)
	}

	It("reads back as it was written", func() { Expect(record.Read(path)).To(Equal(run)) })

	It("reads the same with a byte-order mark and CRLF", func() {
		Expect(readAs(append([]byte("\uFEFF"), bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))...))).To(Equal(run))
	})

	It("is not looked for in the whole of a huge file", func() {
		Expect(os.WriteFile(path, nil, 0o644)).To(Succeed())
		Expect(os.Truncate(path, 129<<20)).To(Succeed())
		Expect(record.Read(path)).Error().To(MatchError(ContainSubstring("longer than the limit of 128 MiB")))
	})

	It("reads as unfinished wherever a kill cut it, with only whole trials", func() {
		for end := bytes.Index(text, []byte(`{"trial"`)); end < len(text)-1; end++ {
			cut, err := readAs(text[:end])
			Expect(err).NotTo(HaveOccurred())
			Expect(cut.Unfinished()).NotTo(BeEmpty())
			Expect(cut.Trials).To(Or(BeEmpty(), Equal(run.Trials)))
		}
	})

	DescribeTable("is refused",
		func(old, replacement, why string) {
			Expect(readAs(bytes.Replace(text, []byte(old), []byte(replacement), 1))).Error().To(MatchError(ContainSubstring(why)))
		},
		Entry("with damage before its end", `{"trial"`, `{"tri`, "record.jsonl:3: the record is damaged"),
		Entry("with an impossible repeat", `"repeat":0`, `"repeat":-1`, "damaged"),
		Entry("with an unknown kind of case", `{"case":{`, `{"case":{"task":{"kind":"quiz"},`, `"quiz" is not a kind of case`),
		Entry("with an impossible baseline", `"id":"run"`, `"id":"run","baseline":{"cases":[{"id":"a","answers":{"m":{"x":-1}}}]}`, "which no run can have"),
		Entry("with more repeats than a run can have", `"repeat":1`, `"repeat":2000000000`, "a run has at most 1000"),
		Entry("with a baseline that stands for too many trials", `"id":"run"`,
			`"id":"run","baseline":{"format_version":3,"cases":[{"answers":{"m":[`+
				strings.Repeat(`{"trials":1000},`, 2000)+`{"trials":1}]}}]}`, "2000001 trials, more than the limit"),
		Entry("in a later format", `"format_version":3`, `"format_version":99`, "upgrade skilldrill"),
		Entry("with no header", `"id":"run"`, `"name":"run"`, "not a run record"),
	)
})

var _ = DescribeTable("An answer is read from its spelling in a baseline of format 1",
	func(spelling string, want record.Answer) {
		var baseline record.Baseline
		text := fmt.Sprintf(`{"format_version":1,"cases":[{"id":"c","answers":{"m":{%q:2}}}]}`, spelling)
		Expect(json.Unmarshal([]byte(text), &baseline)).To(Succeed())
		want.Trials = 2
		Expect(baseline.Cases[0].Answers["m"]).To(ConsistOf(want))
	},
	Entry("nothing", "no_skill", record.Answer{}),
	Entry("an error", "(error)", record.Answer{Error: true}),
	Entry("two skills", "a + b", record.Answer{Fired: []string{"a", "b"}}),
	Entry("a malformed call", "a + (malformed)", record.Answer{Fired: []string{"a"}, Malformed: true}),
	Entry("a name that holds the separator", `copy \+ paste`, record.Answer{Fired: []string{"copy + paste"}}),
)
