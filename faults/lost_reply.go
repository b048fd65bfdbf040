package faults

// LostReply lets the backend have the request, and then drops the connection.
type LostReply struct{}

func (*LostReply) inject(x *exchange) {
	if x.forward() != nil {
		x.fire()
	}
	x.drop(false)
}
