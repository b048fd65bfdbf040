package record

// RankerHash identifies the model that draws up the shortlist.
func (m Model) RankerHash() string { return HashOf([]*Model{m.Ranker}) }
