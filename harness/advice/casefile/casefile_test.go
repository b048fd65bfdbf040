package casefile_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness/advice/casefile"
	"github.com/skilldrill/skilldrill/harness/project"
)

func TestCaseFile(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "casefile")
}

func must[T any](value T, err error) T {
	GinkgoHelper()
	Expect(err).NotTo(HaveOccurred())
	return value
}

var _ = Describe("A file for review", func() {
	const path = "drafted.cases.yaml"
	write := func(name, text string) { Expect(os.WriteFile(filepath.Clean(name), []byte(text), 0o600)).To(Succeed()) }
	read := func() string { return string(must(os.ReadFile(path))) }
	load := func() []golden.Case {
		return must(must(project.Open(project.Flags{}, func(string) string { return "" })).Load()).Cases
	}
	add := func(cases ...casefile.Case) (outcomes []casefile.Outcome) {
		file := must(casefile.Open(".", golden.ModelLabelled, load()))
		for _, c := range cases {
			outcomes = append(outcomes, file.Add(c))
		}
		Expect(file.Save()).To(Succeed())
		return outcomes
	}
	refund := func(input string) casefile.Case { return casefile.Case{Input: input, Expect: []string{"refund"}} }
	BeforeEach(func() {
		GinkgoT().Chdir(GinkgoT().TempDir())
		write("skilldrill.yaml", "{skills: skills.yaml, cases: own.yaml}")
		write("skills.yaml", "[{name: refund, description: Pays back.}, {name: track, description: Finds a parcel.}]")
		write("own.yaml", "[{input: I would like my money back for order 7, expect: refund}]")
	})

	It("is found beside the cases that the project names, and keeps any text as text", func() {
		const text = "- no: ${x} #\"\\ \x1b\u2028\u0085😀\n# written v1: 0\r\n---\n退款"
		add(casefile.Case{Input: text, Expect: []string{"refund"}, Note: text, History: []model.Turn{{Role: "user", Content: text}}})

		Expect(load()).To(ConsistOf(HaveField("Weak", false), And(HaveField("Weak", true), HaveField("Input", text),
			HaveField("Context.History", ConsistOf(HaveField("Content", text))))))
	})

	It("drops duplicates, and keeps a look-alike that has another label", func() {
		const near = "I would like my money back for order 7 pls"
		Expect(add(refund("i would like my money back, for order 81!"), refund(near),
			casefile.Case{Input: near, Expect: []string{"track"}}, refund(" "))).
			To(HaveExactElements(casefile.Duplicate, casefile.Duplicate, casefile.Added, casefile.Empty))
	})

	It("keeps a person's edits, and brings back nothing that they removed", func() {
		add(refund("Undo the charge"))
		comments, _, _ := strings.Cut(read(), "- input")
		const edited = "cases:\r\n    - {input: Mine, expect: track} # checked\r\n"
		write(path, comments+edited)

		Expect(add(refund("Undo the charge"), refund("Reimburse me"))).To(HaveExactElements(casefile.Removed, casefile.Added))
		Expect(read()).To(ContainSubstring(edited))
		Expect(load()).To(HaveLen(3))
	})

	It("checks the file again if it was edited between two saves", func() {
		file := must(casefile.Open(".", golden.ModelLabelled, nil))
		for _, input := range []string{"Undo the charge", "I want my money"} {
			file.Add(refund(input))
			Expect(file.Save()).To(Succeed())
		}
		write(file.Path, "[{input: Mine, expect: track}]\n")
		file.Add(refund("The kettle is broken"))
		Expect(file.Save()).To(MatchError(ContainSubstring("must end with its list")))
	})

	It("stays private if a person made it so", func() {
		write(path, "- {input: Mine, expect: track}\n")
		before := must(os.Stat(path)).Mode()
		add(refund("Undo the charge"))
		Expect(must(os.Stat(path)).Mode()).To(Equal(before))
	})

	It("does not bring a corrected label back on a look-alike", func() {
		both := []casefile.Case{refund("Where has my parcel got to now"), refund("Where has my parcel got to now, eh")}
		add(both...)
		write(path, strings.Replace(read(), "expect: refund", "expect: track", 1))
		Expect(add(both...)).To(HaveEach(casefile.Duplicate))
	})

	It("knows its own cases when the project leaves them out", func() {
		write(path, "- {input: Undo it, history: [user: Hello], expect: track}\n- {input: Undo the last charge, expect: refund}")
		file, later := must(casefile.Open(".", golden.ModelLabelled, nil)), refund("Undo it")
		later.History = []model.Turn{{Role: "user", Content: "Hello"}}
		Expect([]casefile.Outcome{file.Add(later), file.Add(refund("Undo the last charges"))}).To(HaveEach(casefile.Duplicate))
	})

	It("is left as it is when its list cannot be added to", func() {
		write(path, "[{input: Mine, expect: track}]")
		file := must(casefile.Open(".", golden.ModelLabelled, nil))
		file.Add(refund("Reimburse me"))

		Expect(file.Save()).To(MatchError(ContainSubstring("must end with its list of cases")))
		Expect(read()).To(Equal("[{input: Mine, expect: track}]"))
	})
})
