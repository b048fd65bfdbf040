package container

import (
	"context"
	"net/http"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	"github.com/moby/moby/api/types/network"
	"github.com/moby/moby/client"

	"github.com/skilldrill/skilldrill/faults"
)

// loopback is the only address on which a port is published.
const loopback = "127.0.0.1"

// Container is a running backend. It is both the Backend and the Container of faults.Options,
// and is safe for concurrent use.
type Container struct {
	docker  *Docker
	id      string
	port    network.Port
	address atomic.Pointer[url.URL] // nil while it is down

	mutex  sync.Mutex // one command at a time
	pauses int
}

// ServeHTTP forwards a request. While the container is down the connection is dropped,
// and while it is paused the request hangs.
func (c *Container) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	address := c.address.Load()
	if address == nil { // its last port may be another container's by now
		panic(http.ErrAbortHandler)
	}
	faults.Forward(address).ServeHTTP(w, r)
}

// Kill sends SIGKILL, and returns once the container is down. It may be down already.
func (c *Container) Kill(ctx context.Context) error {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.kill(ctx)
}

func (c *Container) kill(ctx context.Context) error {
	c.address.Store(nil)
	c.pauses = 0
	// The kill fails if the container is down already. The stop does not, and waits until it is.
	_, _ = c.docker.api.ContainerKill(ctx, c.id, client.ContainerKillOptions{})
	_, err := c.docker.api.ContainerStop(ctx, c.id, client.ContainerStopOptions{Timeout: new(0)})
	return err
}

// Restart kills the container and starts it again, and returns once it answers on its new port.
// It also revives one that was killed.
func (c *Container) Restart(ctx context.Context) error {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if err := c.kill(ctx); err != nil {
		return err
	}
	return c.run(ctx)
}

// Pause freezes the container until as many calls of Unpause.
func (c *Container) Pause(ctx context.Context) error {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.pauses == 0 {
		if _, err := c.docker.api.ContainerPause(ctx, c.id, client.ContainerPauseOptions{}); err != nil {
			return err
		}
	}
	c.pauses++
	return nil
}

// Unpause undoes one Pause.
func (c *Container) Unpause(ctx context.Context) (err error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.pauses == 1 {
		_, err = c.docker.api.ContainerUnpause(ctx, c.id, client.ContainerUnpauseOptions{})
	}
	c.pauses = max(c.pauses-1, 0)
	return err
}

// Close removes the container now. Otherwise Docker.Close does.
func (c *Container) Close() error {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	c.address.Store(nil)
	return c.docker.removeContainer(ctx, c.id)
}
