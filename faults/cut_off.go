package faults

// CutOff makes a model run out of tokens half way through its text or its arguments.
type CutOff struct{}

func (*CutOff) inject(x *exchange) {
	half := func(text string) string {
		runes := []rune(text)
		return string(runes[:len(runes)/2])
	}
	x.rewriteCompletion(func(said completion) completion {
		return completion{Text: half(said.Text), Calls: said.Calls, Arguments: half(said.Arguments), CutOff: true}
	})
}
