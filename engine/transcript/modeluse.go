package transcript

import "github.com/skilldrill/skilldrill/engine/model"

// ModelUse is what some calls to one model took.
type ModelUse struct {
	Calls  int         `json:"calls"`
	Tokens model.Usage `json:"tokens"`
	Cost   *float64    `json:"cost"` // at its own prices; nil without any, or when it reported no tokens
}

// ModelUses are listed by the model's name.
type ModelUses map[string]ModelUse

// Add counts more calls to a model.
func (u *ModelUses) Add(name string, more ModelUse) {
	if *u == nil {
		*u = ModelUses{}
	}
	sum := (*u)[name]
	sum.Calls += more.Calls
	sum.Tokens.Add(more.Tokens)
	if sum.Cost == nil {
		sum.Cost = more.Cost
	} else if more.Cost != nil {
		sum.Cost = new(*sum.Cost + *more.Cost)
	}
	(*u)[name] = sum
}
