package faults

// Restart kills the container as a request arrives, and starts it again. Nothing lands. The request
// loses its connection only once the container is back, so that a retry meets the same on every run.
type Restart struct{}

func (*Restart) inject(x *exchange) {
	if command(x.proxy.options.Container.Restart) {
		x.fire()
	}
	x.drop(false)
}
