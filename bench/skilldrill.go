//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"
)

const skilldrillName = "skilldrill"

func skilldrill(binary string) tool {
	return tool{
		name:  skilldrillName,
		takes: func(scenario) bool { return true },
		prepare: func(s scenario, dir, baseURL string) ([]string, error) {
			switch s.verb {
			case starting:
				return []string{binary, "--version"}, nil
			case linting:
				return []string{binary, "lint", "--skills", libraryFolder, "--format", "json"}, writeLibrary(dir, s.skills)
			default:
				return append([]string{binary, "run"}, skilldrillFlags(s, baseURL)...), nil
			}
		},
		read: readSkilldrill,
	}
}

func skilldrillFlags(s scenario, baseURL string) []string {
	flags := []string{"--skills", toolsFile, "--cases", s.casesFile(), "--format", "json"}
	if s.builtin {
		return append(flags, "--model", "builtin")
	}
	flags = append(flags, "--model", "openai:"+modelName, "--base-url", baseURL)
	if s.concurrency > 0 {
		flags = append(flags, "--concurrency", strconv.Itoa(s.concurrency))
	}
	if s.replay {
		flags = append(flags, "--cache", "cache")
	}
	if s.folder {
		flags = append(flags, "--out", "reports")
	}
	return flags
}

func readSkilldrill(s scenario, p process) (tally, error) {
	switch s.verb {
	case starting:
		if p.ExitCode != 0 || !bytes.HasPrefix(p.stdout, []byte(skilldrillName)) {
			return tally{}, fmt.Errorf("exit code %d, and no version", p.ExitCode)
		}
		return tally{}, nil
	case linting:
		return tally{}, readLint(s, p)
	default:
		return readRun(s, p)
	}
}

func readRun(s scenario, p process) (tally, error) {
	want := 0
	if s.endpoint.dead {
		want = 3
	}
	if p.ExitCode != want {
		return tally{}, fmt.Errorf("exit code %d, not %d", p.ExitCode, want)
	}
	var report struct {
		Models [1]struct {
			Errors   int
			Accuracy struct{ Hits int }
		}
	}
	if err := json.Unmarshal(p.stdout, &report); err != nil {
		return tally{}, fmt.Errorf("report: %w", err)
	}
	return tally{correct: report.Models[0].Accuracy.Hits, errors: report.Models[0].Errors}, nil
}
