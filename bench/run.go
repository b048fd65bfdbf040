//go:build unix

package main

import (
	"fmt"
	"io"
	"os"
)

// bench runs scenarios.
type bench struct {
	self     string // this program
	tools    []tool
	progress io.Writer
}

// run has the tools take turns, so that a busy spell of the machine falls on each alike.
func (b bench) run(s scenario) (result, error) {
	r := result{scenario: s, samples: map[string][]sample{}}
	for round := range s.rounds {
		for _, t := range b.tools {
			if !t.takes(s) || t.peer && round > 0 {
				continue
			}
			got, err := b.measure(s, t)
			if err != nil {
				return result{}, fmt.Errorf("%s, %s: %w", s.name, t.name, err)
			}
			fmt.Fprintf(b.progress, "%s, %s: %.2f s\n", s.name, t.name, got.Wall.Seconds())
			r.samples[t.name] = append(r.samples[t.name], got)
		}
	}
	return r, nil
}

// measure gives the tool a folder and an endpoint of its own.
func (b bench) measure(s scenario, t tool) (sample, error) {
	dir, err := os.MkdirTemp("", "skilldrill-bench-")
	if err != nil {
		return sample{}, err
	}
	defer os.RemoveAll(dir)
	if err := writeWorkload(dir, s); err != nil {
		return sample{}, err
	}
	server := newEndpoint(s.endpoint)
	defer server.Close()
	command, err := t.prepare(s, dir, server.baseURL())
	if err != nil {
		return sample{}, err
	}

	once := func(s scenario) (sample, error) {
		p, err := launch(b.self, dir, s.patience, command)
		got := sample{usage: p.usage, traffic: server.drain()}
		if err != nil || p.Stopped && t.peer && s.endpoint.dead {
			return got, err
		}
		if p.Stopped {
			return got, fmt.Errorf("still running after %s", s.patience)
		}
		if got.tally, err = t.read(s, p); err == nil {
			err = verify(s, got, t.peer)
		}
		if err != nil {
			return got, fmt.Errorf("%w\n%.1000s\n%.1000s", err, p.stdout, p.stderr)
		}
		return got, nil
	}
	if s.replay {
		filling := s
		filling.replay = false
		if _, err := once(filling); err != nil {
			return sample{}, fmt.Errorf("filling the cache: %w", err)
		}
	}
	return once(s)
}
