package filekind_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/filekind"
	"github.com/skilldrill/skilldrill/internal/problem"
)

func TestFileKind(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "filekind")
}

var _ = DescribeTable("A file with mistakes is named as its kind only where another is needed", func(kind filekind.Kind, text string) {
	root, err := document.Parse("f", []byte(text))
	Expect(err).NotTo(HaveOccurred())
	mistakes := problem.List{{Message: "one"}, {Message: "two"}}
	Expect(kind.Explain(root, mistakes)).To(Equal(mistakes))
	for _, needed := range []filekind.Kind{filekind.Project, filekind.Cases, filekind.Stubs, filekind.JudgeLabels} {
		Expect(needed.Explain(root, nil)).To(BeEmpty())
		if needed != kind {
			Expect(needed.Explain(root, mistakes)).To(MatchError("f: this looks like " + string(kind) + ", but " + string(needed) + " is needed here"))
		}
	}
},
	Entry(nil, filekind.Baseline, "{format_version: 3, models: [], cases: [{input: a}]}"),
	Entry(nil, filekind.Project, "{skills: [a], typo: 1}"),
	Entry(nil, filekind.Project, `cases: [{input: "${row.a}", expect: b}]`),
	Entry(nil, filekind.Cases, "cases: [{input: a, expect: b}]"),
	Entry(nil, filekind.Workflow, "{name: a, description: b, steps: []}"),
	Entry(nil, filekind.Stubs, "model: [{text: a}]"),
	Entry(nil, filekind.Skills, "skills: [{name: a, description: b}]"),
	Entry(nil, filekind.JudgeLabels, "[{case: a, statement: b}]"),
)
