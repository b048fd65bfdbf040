package faults

import (
	"cmp"
)

const noSuchSkill = "no_such_skill"

// UnknownSkill makes a model call a skill that is not on offer.
type UnknownSkill struct {
	Name string `json:"name,omitempty"` // empty for no_such_skill
}

func (u *UnknownSkill) inject(x *exchange) {
	x.rewriteCompletion(func(said completion) completion {
		return completion{tool: cmp.Or(u.Name, noSuchSkill), arguments: cmp.Or(said.arguments, "{}")}
	})
}
