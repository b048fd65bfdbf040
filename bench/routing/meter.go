package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os/exec"
)

// A meter runs the binary in a folder of its own, which takes the records.
type meter struct{ binary, folder string }

type rate struct{ Hits, Total int }

func (r rate) String() string {
	if r.Total == 0 {
		return "no negatives"
	}
	return fmt.Sprintf("%.1f", 100*float64(r.Hits)/float64(r.Total))
}

type figures struct {
	Accuracy      rate
	FalseTriggers rate            `json:"false_trigger_rate"`
	RecallAt      map[int]float64 `json:"recall_at"`
}

func (m meter) row(s set) (string, error) {
	f, err := m.measure(s.skills, s.cases)
	if err != nil {
		return "", err
	}
	cost := ""
	if s.halved {
		points, err := m.costToOtherHalf(s)
		if err != nil {
			return "", err
		}
		cost = fmt.Sprintf("%.1f ", points)
	}
	return fmt.Sprintf("| %s | %s | %.1f | %.1f | %s | %s | %s|",
		s.name, s.have, 100*f.RecallAt[1], 100*f.RecallAt[10], f.Accuracy, f.FalseTriggers, cost), nil
}

func (m meter) measure(skills, cases string) (figures, error) {
	args := []string{"run", "--model", "builtin", "--format", "json", "--skills", skills}
	if cases != "" {
		args = append(args, "--cases", cases)
	}
	var complaints bytes.Buffer
	command := exec.Command(m.binary, args...)
	command.Dir, command.Stderr = m.folder, &complaints
	output, err := command.Output()
	const gateFailed = 1 // which leaves the figures good
	if err != nil && command.ProcessState.ExitCode() != gateFailed {
		return figures{}, fmt.Errorf("%w: %s", err, &complaints)
	}
	var report struct{ Models [1]figures }
	err = json.Unmarshal(output, &report)
	return report.Models[0], err
}
