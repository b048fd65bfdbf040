package executor

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/skilldrill/skilldrill/engine/sandbox"
)

// quietBuild is longer than Go needs to find that a binary is up to date.
const quietBuild = 2 * time.Second

// Programs remembers the programs that have been found or built, so that skills which share one pay
// for it once. The zero value is ready, and it is safe for concurrent use.
type Programs struct {
	// SlowBuild, if set, is told the folder of a Go package that is taking a while to build.
	SlowBuild func(dir string)

	known sync.Map // of programKey to *knownProgram
}

type programKey struct{ name, dir string } // the name is empty for a Go package

type knownProgram struct {
	turn    chan struct{}
	settled bool
	program sandbox.Program
	err     error
}

func (p *Programs) get(ctx context.Context, key programKey) (sandbox.Program, error) {
	entry, _ := p.known.LoadOrStore(key, &knownProgram{turn: make(chan struct{}, 1)})
	known := entry.(*knownProgram)
	select {
	case known.turn <- struct{}{}:
		defer func() { <-known.turn }()
	case <-ctx.Done():
		return sandbox.Program{}, ctx.Err()
	}
	if !known.settled {
		known.program, known.err = p.obtain(ctx, key)
		known.settled = ctx.Err() == nil // an interrupted build is left to the next caller
	}
	return known.program, known.err
}

func (p *Programs) obtain(ctx context.Context, key programKey) (_ sandbox.Program, err error) {
	name := key.name
	if name == "" {
		if name, err = p.build(ctx, key.dir); err != nil {
			return sandbox.Program{}, err
		}
	}
	return sandbox.Find(ctx, name, key.dir)
}

func (p *Programs) build(ctx context.Context, dir string) (binary string, err error) {
	built := make(chan struct{})
	go func() {
		defer close(built)
		binary, err = buildGo(ctx, dir)
	}()
	select {
	case <-built:
	case <-time.After(quietBuild):
		if p.SlowBuild != nil {
			p.SlowBuild(dir)
		}
		<-built
	}
	return binary, err
}

// launch is what a command comes to on this machine.
type launch struct {
	program sandbox.Program
	args    []string
	files   []string // that the arguments name, which it must be able to read
	title   string   // for messages
}

func (c *commandSpec) launch(ctx context.Context, programs *Programs) (l launch, err error) {
	key := programKey{name: c.locate(c.program), dir: c.dir}
	l.title = filepath.Base(c.program)
	switch {
	case c.goPackage != "":
		key, l.title = programKey{dir: c.goFolder()}, c.goPackage
	case c.pythonFile != "":
		file := c.path(c.pythonFile)
		if !exists(file) {
			return l, fmt.Errorf("%s does not exist", file)
		}
		key.name = c.locate("python3")
		runner := cmp.Or(c.pythonRunner, pythonRunner)
		l = launch{args: []string{"-c", runner, file}, files: []string{file}, title: c.pythonFile}
	}
	for _, arg := range c.args {
		if file := c.ownFile(arg); file != "" {
			l.title += " " + strings.TrimPrefix(arg, "./")
			arg, l.files = file, append(l.files, file)
		}
		l.args = append(l.args, arg)
	}
	l.program, err = programs.get(ctx, key)
	return l, err
}

// locate returns a program's absolute path, or a bare name that is to be found on the PATH.
func (c *commandSpec) locate(name string) string {
	if filepath.Base(name) != name {
		return c.path(name)
	}
	candidates := []string{name, c.path(name)}
	if name == "python3" || name == "python" {
		candidates = []string{c.path(".venv/bin/python"), c.path(".venv/Scripts/python"), name, "python3", "python"}
	}
	for _, candidate := range candidates {
		if _, err := exec.LookPath(candidate); err == nil {
			return candidate
		}
	}
	if file, err := os.Stat(c.path(name)); err == nil && !file.IsDir() {
		return c.path(name) // finding it says why it cannot be run
	}
	return name
}
