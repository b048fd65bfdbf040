package faults

// Timeout never answers, and nothing lands.
type Timeout struct{}

func (*Timeout) inject(x *exchange) {
	x.fire()
	x.hang()
}
