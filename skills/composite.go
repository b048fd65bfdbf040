package skills

import (
	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// Composite reads the head of a workflow file, which is a manifest with no executor. whole is the
// file with its steps. A workflow with no description is not offered to routers.
func Composite(head, whole *document.Node) (*Skill, problem.List) {
	var r reading
	skill := r.strictManifest(head, head)
	skill.Hidden, skill.Manifest.Digest = skill.Hidden || skill.Description == "", digest(whole.JSON())
	if skill.Name == "" || skill.Name == NoSkill {
		r.problems.Addf(head.At, "a workflow needs a name, other than %s", NoSkill)
		skill.Name = ""
	}
	for _, key := range []string{"executor", "side_effects", "runtime"} {
		if given := head.Get(key); given != nil {
			r.problems.Addf(given.At, "a workflow has no %s of its own; its steps' skills do", key)
		}
	}
	return skill, r.problems
}
