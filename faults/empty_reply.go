package faults

// EmptyReply makes a model finish with no text and no call.
type EmptyReply struct{}

func (*EmptyReply) inject(x *exchange) {
	x.rewriteCompletion(func(completion) completion { return completion{} })
}
