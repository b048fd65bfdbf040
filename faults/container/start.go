package container

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/netip"
	"time"

	dockertypes "github.com/moby/moby/api/types/container"
	"github.com/moby/moby/api/types/network"
	"github.com/moby/moby/client"
	"github.com/testcontainers/testcontainers-go"

	"github.com/skilldrill/skilldrill/faults/stub"
)

var errClosed = errors.New("the connection to Docker is closed")

// Program says where the skilldrill that serves stubs comes from. The zero value is the running
// binary, which must then be for Linux and the engine's architecture.
type Program struct {
	Binary string // the path of another, from which an image is built
	Image  string // an image whose entrypoint is skilldrill; it is used in place of any binary
}

// StartStubs serves the stubs from a new container. An image is built once, with no pull.
func (d *Docker) StartStubs(ctx context.Context, stubs *stub.Stubs, program Program) (*Container, error) {
	const stubFile = "/stubs.json"
	file, err := stubs.File()
	if err != nil {
		return nil, fmt.Errorf("stub file: %w", err)
	}
	if program.Image == "" {
		if program.Image, err = d.imageOf(ctx, program.Binary); err != nil {
			return nil, err
		}
	}
	backend := Backend{Image: program.Image, Port: 8080, Command: []string{"stub", "--listen", "0.0.0.0:8080", "--stubs", stubFile}}
	return d.start(ctx, backend, testcontainers.ContainerFile{Reader: bytes.NewReader(file), ContainerFilePath: stubFile, FileMode: 0o644})
}

// Backend is a project's own image, which speaks HTTP on a port.
type Backend struct {
	Image   string // pulled if the engine lacks it, and never removed
	Port    int
	Env     map[string]string
	Command []string // nil for the image's own
}

// Start runs a backend, and returns once it answers HTTP.
func (d *Docker) Start(ctx context.Context, backend Backend) (*Container, error) {
	return d.start(ctx, backend)
}

func (d *Docker) start(ctx context.Context, backend Backend, files ...testcontainers.ContainerFile) (*Container, error) {
	port, err := network.ParsePort(fmt.Sprint(backend.Port, "/tcp"))
	if err != nil || backend.Port < 1 || backend.Image == "" {
		return nil, fmt.Errorf("a backend needs an image and a port from 1 to 65535, not %q and %d", backend.Image, backend.Port)
	}
	// The pull comes first since it may be cut short, which making the container may not.
	if _, err = d.api.ImageInspect(ctx, backend.Image); err != nil {
		if err = d.provider.PullImage(ctx, backend.Image); err != nil {
			return nil, fmt.Errorf("image %s: %w", backend.Image, err)
		}
	}
	var made testcontainers.Container
	err = d.create(ctx, func(ctx context.Context) (err error) {
		made, err = d.provider.CreateContainer(ctx, testcontainers.ContainerRequest{
			Image: backend.Image, Cmd: backend.Command, Env: backend.Env, Files: files, Labels: d.labels(),
			ExposedPorts: []string{port.String()},
			HostConfigModifier: func(host *dockertypes.HostConfig) {
				host.PortBindings = network.PortMap{port: {{HostIP: netip.MustParseAddr(loopback)}}}
			},
		})
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("container of %s: %w", backend.Image, err)
	}
	started := &Container{docker: d, id: made.GetContainerID(), port: port}
	if err := started.run(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("container of %s: %w", backend.Image, err), started.Close())
	}
	return started, nil
}

// create runs a call that makes something in the engine. Once begun it is not cancelled: the engine
// would finish it anyway, perhaps after Close had looked.
func (d *Docker) create(ctx context.Context, call func(context.Context) error) error {
	d.making.RLock()
	defer d.making.RUnlock()
	if d.closed {
		return errClosed
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Minute)
	defer cancel()
	return call(ctx)
}

// run starts a container that is new or has stopped, and follows it to its port.
func (c *Container) run(ctx context.Context) error {
	if _, err := c.docker.api.ContainerStart(ctx, c.id, client.ContainerStartOptions{}); err != nil {
		return err
	}
	address, err := c.awaitReady(ctx)
	c.address.Store(address)
	return err
}
