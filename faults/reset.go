package faults

// Reset answers with a TCP reset, and nothing lands.
type Reset struct{}

func (*Reset) inject(x *exchange) {
	x.fire()
	x.drop(true)
}
