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
		return completion{Calls: []string{cmp.Or(u.Name, noSuchSkill)}, Arguments: said.Arguments}
	})
}
