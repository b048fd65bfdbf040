package faults

// Stall sends half of the reply, and then nothing.
type Stall struct{}

func (*Stall) inject(x *exchange) {
	if answer := x.land(); answer != nil {
		x.fire()
		x.sendHalf(answer)
		x.hang()
	}
}
