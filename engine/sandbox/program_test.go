//go:build linux && (amd64 || arm64)

package sandbox_test

import (
	"os"
	"os/exec"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/sandbox"
	"github.com/skilldrill/skilldrill/engine/sandbox/sandboxtest"
)

var _ = Describe("an interpreter under the home folder", func() {
	var home, prefix, interpreter string
	BeforeEach(func() {
		sandboxtest.RequireConfinement()
		home = GinkgoT().TempDir()
		prefix = filepath.Join(home, ".pyenv", "versions", "3.99")
		interpreter = write(filepath.Join(prefix, "bin", "python3"), "#!/bin/sh\ncat \"$1\"")
		write(filepath.Join(prefix, "lib", "python3.99", "os.py"), "library")
	})

	It("reads its own library, but nothing else around it", func() {
		Expect(run(confined(), interpreter, filepath.Join(prefix, "lib", "python3.99", "os.py"))).To(Equal("library"))
		for _, other := range []string{filepath.Join(home, "diary"), filepath.Join(prefix, "share", "diary")} {
			Expect(run(confined(), interpreter, write(other, "private"))).Error().To(MatchError(ContainSubstring("denied")))
		}
	})

	It("reads the packages of a venv, and the library that it was made from", func() {
		venv := filepath.Join(home, "project", ".venv")
		write(filepath.Join(venv, "pyvenv.cfg"), "home = "+filepath.Dir(interpreter)+"\n")
		copied := write(filepath.Join(venv, "bin", "python"), "#!/bin/sh\ncat \"$@\"")
		installed := write(filepath.Join(venv, "lib", "python3.99", "site-packages", "a.py"), "package ")
		Expect(run(confined(), copied, installed, filepath.Join(prefix, "lib", "python3.99", "os.py"))).To(Equal("package library"))
	})

	It("reads the neighbours of an npm package", func() {
		modules := filepath.Join(home, "node_modules")
		neighbour := write(filepath.Join(modules, "other", "index.js"), "neighbour")
		Expect(os.Symlink(write(filepath.Join(modules, "tool", "cli"), "#!/usr/bin/env sh\ncat \"$1\""), filepath.Join(home, "tool"))).To(Succeed())
		Expect(run(confined(), filepath.Join(home, "tool"), neighbour)).To(Equal("neighbour"))
	})

	It("is found behind a version manager's shim, also for a script that names it", func(ctx SpecContext) {
		write(interpreter, "a binary")
		write(filepath.Join(home, ".pyenv", "shims", "python3"), "#!/bin/sh\nexit 1")
		write(filepath.Join(home, ".pyenv", "bin", "pyenv"), "#!/bin/sh\necho \"$PYENV_ROOT/versions/3.99/bin/$2\"")
		GinkgoT().Setenv("PATH", filepath.Join(home, ".pyenv", "shims"))
		searchPath := filepath.Dir(interpreter) + ":/usr/local/bin:/usr/bin:/bin"
		Expect(sandbox.Find(ctx, "python3", home)).To(Equal(sandbox.Program{Path: interpreter, SearchPath: searchPath}))
		script := write(filepath.Join(home, "tool"), "#!/usr/bin/env -S python3 -u\n")
		Expect(sandbox.Find(ctx, script, home)).To(Equal(sandbox.Program{Path: script, SearchPath: searchPath}))
		Expect(sandbox.Find(ctx, "ruby", home)).Error().To(MatchError(exec.ErrNotFound))
	})
})
