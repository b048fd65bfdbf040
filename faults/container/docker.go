// Package container runs a backend in Docker, where it can be killed, paused and restarted.
//
//	docker, err := container.Connect(ctx)
//	defer docker.Close()
//	backend, err := docker.StartStubs(ctx, stubs, container.Program{})
//	proxy, err := faults.Listen(faults.Options{Backend: backend, Container: backend, Route: stubs.Route})
package container

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/moby/moby/client"
	"github.com/testcontainers/testcontainers-go"
	"github.com/testcontainers/testcontainers-go/log"
)

// UnavailableError says that there is no Docker engine to use.
type UnavailableError struct{ Err error }

func (e *UnavailableError) Error() string {
	return "containers need a running Docker engine, or DOCKER_HOST set to one: " + strings.Join(strings.Fields(e.Err.Error()), " ")
}

func (e *UnavailableError) Unwrap() error { return e.Err }

// Docker is a connection to an engine, which owns all that is started through it.
// It is safe for concurrent use.
type Docker struct {
	provider *testcontainers.DockerProvider
	api      client.APIClient
	session  string
	watchdog *watchdog
	// making is held, shared, while something is being made, so that Close cannot miss it.
	making sync.RWMutex
	closed bool

	building sync.Mutex
	images   map[string]string // by the path of the binary
}

// Connect finds the engine, and removes what killed runs on this machine have left in it.
// With no engine its error is an *UnavailableError. Call Close on every way out, Ctrl-C included.
func Connect(ctx context.Context) (*Docker, error) {
	provider, err := findEngine(ctx)
	if err != nil {
		return nil, &UnavailableError{Err: err}
	}
	d := &Docker{provider: provider, api: provider.Client(), session: strings.ToLower(rand.Text()), images: map[string]string{}}
	_ = d.remove(ctx, ownerLabel, abandoned) // another run may be removing the same
	d.watchdog = startWatchdog(d.api.DaemonHost(), sessionLabel+"="+d.session)
	return d, nil
}

func findEngine(ctx context.Context) (provider *testcontainers.DockerProvider, err error) {
	defer func() {
		if reason := recover(); reason != nil { // the library's way to say that it found none
			err = fmt.Errorf("%v", reason)
		}
	}()
	// The library would pass over a named engine that is down, and use another.
	if os.Getenv(client.EnvOverrideHost) != "" {
		if err := pingNamedEngine(ctx); err != nil {
			return nil, err
		}
	}
	log.SetDefault(log.NewNoopLogger())
	disableRyuk()
	return testcontainers.NewDockerProvider(testcontainers.WithDefaultBridgeNetwork(testcontainers.Bridge))
}

func pingNamedEngine(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	api, err := client.New(client.FromEnv)
	if err != nil {
		return err
	}
	defer api.Close()
	_, err = api.Ping(ctx, client.PingOptions{})
	return err
}

// disableRyuk turns off the library's cleaner, which needs a pull. The setting can only come from
// the environment, and is read once, so the programs that a drill starts need not inherit it.
func disableRyuk() {
	const name = "TESTCONTAINERS_RYUK_DISABLED"
	if _, chosen := os.LookupEnv(name); !chosen {
		_ = os.Setenv(name, "true") // it fails only for a bad name
		defer os.Unsetenv(name)
	}
	testcontainers.ReadConfig()
}

// Close removes every container that was started, and every image that was built.
// It needs no context, since it must work after Ctrl-C.
func (d *Docker) Close() error {
	d.making.Lock()
	defer d.making.Unlock()
	if d.closed {
		return nil
	}
	d.closed = true
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	err := d.remove(ctx, sessionLabel+"="+d.session, func(map[string]string) bool { return true })
	d.watchdog.stop()
	_ = d.provider.Close() // it only drops idle connections
	return err
}
