package services_test

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gexec"
)

// binary builds on first use, so that a suite of skips costs nothing.
var binary = sync.OnceValues(func() (string, error) {
	return gexec.Build("github.com/skilldrill/skilldrill/cmd/skilldrill")
})

// project is a scratch copy of testdata.
type project string

func newProject() project {
	dir := GinkgoT().TempDir()
	Expect(os.CopyFS(dir, os.DirFS("testdata"))).To(Succeed())
	return project(dir)
}

func (p project) write(name, text string) {
	Expect(os.WriteFile(filepath.Join(string(p), name), []byte(text), 0o644)).To(Succeed())
}

func (p project) read(name string) string {
	text, err := os.ReadFile(filepath.Join(string(p), name))
	Expect(err).NotTo(HaveOccurred())
	return string(text)
}

// outcome is what a run of one model leaves behind.
type outcome struct {
	exitCode int
	stdout   string
	summary  summary
	trials   []trial
}

type summary struct {
	Planned, Errors, Calls int
	Served                 []string
}

type trial struct {
	Outcome, Served string
	Fired           []string
	Tokens          struct{ Input, Output int }
}

func (p project) run(ctx context.Context, flags ...string) outcome {
	GinkgoHelper()
	path, err := binary()
	Expect(err).NotTo(HaveOccurred())
	command := exec.CommandContext(ctx, path, append([]string{"run", "--out", "out"}, flags...)...)
	command.Dir, command.Stderr = string(p), GinkgoWriter
	stdout, err := command.Output()
	Expect(err).To(Or(Succeed(), BeAssignableToTypeOf(&exec.ExitError{})))
	GinkgoWriter.Println(string(stdout))

	var report struct{ Models []summary }
	Expect(json.Unmarshal([]byte(p.read("out/report.json")), &report)).To(Succeed())
	Expect(report.Models).To(HaveLen(1))
	result := outcome{exitCode: command.ProcessState.ExitCode(), stdout: string(stdout), summary: report.Models[0]}
	for line := range strings.Lines(p.read("out/record.jsonl")) {
		var entry struct{ Trial *trial }
		Expect(json.Unmarshal([]byte(line), &entry)).To(Succeed())
		if entry.Trial != nil {
			result.trials = append(result.trials, *entry.Trial)
		}
	}
	return result
}
