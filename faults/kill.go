package faults

// Kill kills the container as a request arrives. It stays down, for every later request too.
type Kill struct{}

func (*Kill) inject(x *exchange) {
	if command(x.proxy.options.Container.Kill) {
		x.fire()
	}
	x.pass()
}
