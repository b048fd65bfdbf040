package container

import (
	"bytes"
	"context"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/moby/moby/api/pkg/stdcopy"
	"github.com/moby/moby/client"
)

const startLimit = time.Minute

// awaitReady returns the container's address once it answers there, and gives up as soon as it exits.
func (c *Container) awaitReady(ctx context.Context) (*url.URL, error) {
	deadline := time.Now().Add(startLimit)
	for time.Now().Before(deadline) {
		inspected, err := c.docker.api.ContainerInspect(ctx, c.id, client.ContainerInspectOptions{})
		if err != nil {
			return nil, err
		}
		if state := inspected.Container.State; !state.Running {
			return nil, fmt.Errorf("it exited with code %d: %s", state.ExitCode, c.lastWords(ctx))
		}
		for _, binding := range inspected.Container.NetworkSettings.Ports[c.port] {
			if address := (&url.URL{Scheme: "http", Host: net.JoinHostPort(loopback, binding.HostPort)}); answers(ctx, address) {
				return address, nil
			}
		}
		time.Sleep(20 * time.Millisecond)
	}
	return nil, fmt.Errorf("port %s gave no HTTP answer in %s; the engine must be on this machine, and the program must listen on 0.0.0.0", c.port, startLimit)
}

// answers asks with "OPTIONS *", which touches no route. Connecting would prove nothing,
// since Docker accepts connections before the program does.
func answers(ctx context.Context, address *url.URL) bool {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	probe := &http.Request{Method: http.MethodOptions, URL: &url.URL{Scheme: address.Scheme, Host: address.Host, Opaque: "*"}, Header: http.Header{}}
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(probe.WithContext(ctx))
	if err == nil {
		_ = response.Body.Close() // any answer will do
	}
	return err == nil
}

func (c *Container) lastWords(ctx context.Context) string {
	logs, err := c.docker.api.ContainerLogs(ctx, c.id, client.ContainerLogsOptions{ShowStdout: true, ShowStderr: true, Tail: "5"})
	if err != nil {
		return "its log cannot be read"
	}
	defer logs.Close()
	var text bytes.Buffer
	_, _ = stdcopy.StdCopy(&text, &text, logs) // part of a log is still of use
	return fmt.Sprintf("%.500q", strings.TrimSpace(text.String()))
}
