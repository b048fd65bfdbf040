//go:build unix

package main

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

const promptfooName = "promptfoo"

func findPromptfoo(command string) (tool, error) {
	interfaces, err := net.Interfaces()
	if err == nil {
		err = onlyLoopback(interfaces)
	}
	if err != nil {
		return tool{}, err
	}
	path, err := exec.LookPath(command)
	if err == nil {
		path, err = filepath.Abs(path)
	}
	if err != nil {
		return tool{}, fmt.Errorf("%w; put promptfoo on PATH, or name it in PROMPTFOO", err)
	}
	return tool{
		name: promptfooName, peer: true,
		takes: func(s scenario) bool { return s.verb == running && !s.builtin && !s.folder },
		prepare: func(s scenario, dir, baseURL string) ([]string, error) {
			return promptfooCommand(path, s), os.WriteFile(filepath.Join(dir, "promptfooconfig.json"), promptfooConfig(s, baseURL), 0o644)
		},
		read: readPromptfoo,
	}, nil
}

func onlyLoopback(interfaces []net.Interface) error {
	for _, device := range interfaces {
		if device.Flags&net.FlagUp != 0 && device.Flags&net.FlagLoopback == 0 {
			return fmt.Errorf("promptfoo posts to its vendor, and %s is up; `make bench-peers` gives it a network with only loopback", device.Name)
		}
	}
	return nil
}

// promptfooCommand turns off the work that skilldrill does not do either.
func promptfooCommand(path string, s scenario) []string {
	command := []string{
		"env", "PROMPTFOO_DISABLE_TELEMETRY=1", "PROMPTFOO_DISABLE_UPDATE=1",
		path, "eval", "--no-table", "--no-progress-bar", "--no-share",
	}
	if s.concurrency > 0 {
		command = append(command, "--max-concurrency", strconv.Itoa(s.concurrency))
	}
	if !s.replay {
		command = append(command, "--no-cache")
	}
	return command
}

func promptfooConfig(s scenario, baseURL string) []byte {
	type object = map[string]any
	tests := make([]object, s.cases)
	for i := range tests {
		// Matching text is its cheapest check that the right tool was called.
		tests[i] = object{"vars": object{"input": inputFor(i)}, "assert": []object{{"type": "contains", "value": skillFor(i)}}}
	}
	return mustMarshal(object{
		"prompts": []string{"{{input}}"},
		"providers": []object{{
			"id":     "openai:chat:" + modelName,
			"config": object{"apiBaseUrl": baseURL, "apiKey": "unused", "tools": "file://" + toolsFile},
		}},
		"tests": tests,
	})
}

// Its closing summary is read, since a results file would add to its time.
var promptfooSummary = regexp.MustCompile(`(?s)Results:.*?([\d,]+) passed.*?([\d,]+) errors?`)

func readPromptfoo(s scenario, p process) (tally, error) {
	const someDidNotPass = 100
	if p.ExitCode != 0 && p.ExitCode != someDidNotPass {
		return tally{}, fmt.Errorf("exit code %d", p.ExitCode)
	}
	counts := promptfooSummary.FindSubmatch(p.stdout)
	if counts == nil && p.ExitCode == 0 {
		// After a large run its logger times out before the summary; exit 0 says that every case passed.
		return tally{correct: s.cases}, nil
	}
	if counts == nil {
		return tally{}, errors.New("no summary of results")
	}
	correct, errCorrect := strconv.Atoi(strings.ReplaceAll(string(counts[1]), ",", ""))
	lost, errLost := strconv.Atoi(strings.ReplaceAll(string(counts[2]), ",", ""))
	return tally{correct: correct, errors: lost}, errors.Join(errCorrect, errLost)
}
