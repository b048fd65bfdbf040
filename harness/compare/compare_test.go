package compare_test

import (
	"encoding/json"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/harness/compare"
	"github.com/skilldrill/skilldrill/harness/target"
	"github.com/skilldrill/skilldrill/skills"
)

var _ = Describe("edits", func() {
	before := []skills.Listing{
		{Name: "exemplified", Description: "x"},
		{Name: "hidden", Description: "x"},
		{Name: "reworded", Description: "x"},
		{Name: "same", Version: "1.0.0", Description: "x", InputSchema: json.RawMessage(`{ "type": "object" }`)},
	}
	after := []skills.Listing{
		{Name: "exemplified", Description: "x", Examples: []string{"e"}},
		{Name: "hidden", Description: "x", Hidden: true},
		{Name: "new"},
		{Name: "reworded", Description: "y"},
		{Name: "same", Version: "2.0.0", Description: "x", InputSchema: json.RawMessage(`{"type":"object"}`)},
	}

	It("are the changes that a router can see", func() {
		kinds := map[string]compare.EditKind{}
		for _, edit := range compare.Edits(before, after) {
			kinds[edit.Skill] = edit.Kind
		}
		Expect(kinds).To(Equal(map[string]compare.EditKind{"exemplified": compare.Edited, "hidden": compare.Removed, "new": compare.Added, "reworded": compare.Edited}))
	})

	It("to examples reach builtin, but no language model", func() {
		edit := compare.Edits(before, after)[0]
		Expect(edit.SeenBy(target.Builtin().Definition)).To(BeTrue())
		Expect(edit.SeenBy(target.Definition{Endpoint: &model.Config{}})).To(BeFalse())
	})

	It("include a priority, which only builtin sees", func() {
		edits := compare.Edits([]skills.Listing{{Name: "a"}}, []skills.Listing{{Name: "a", Priority: 1}})
		Expect(edits).To(ConsistOf(HaveField("Fields", ConsistOf("priority_level"))))
		Expect(edits[0].SeenBy(target.Builtin().Definition)).To(BeTrue())
		Expect(edits[0].SeenBy(target.Definition{Endpoint: &model.Config{}})).To(BeFalse())
	})

	It("can be undone one at a time", func() {
		edits := compare.Edits(before, after)
		for _, edit := range edits {
			left := compare.Edits(before, edit.Undo(after))
			Expect(left).To(HaveLen(len(edits) - 1))
			Expect(left).NotTo(ContainElement(HaveField("Skill", edit.Skill)))
		}
	})
})
