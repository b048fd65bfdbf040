package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
)

type catalogue struct {
	Skills []struct {
		Name        string   `json:"name"`
		Description string   `json:"description"`
		Examples    []string `json:"examples,omitempty"`
	} `json:"skills"`
}

// costToOtherHalf returns the points of top-1 that every second skill loses when the rest get examples.
func (m meter) costToOtherHalf(s set) (float64, error) {
	var c catalogue
	encoded, err := os.ReadFile(s.skills)
	if err != nil {
		return 0, err
	}
	if err := json.Unmarshal(encoded, &c); err != nil {
		return 0, err
	}
	bare := map[string]bool{}
	for i := 1; i < len(c.Skills); i += 2 {
		c.Skills[i].Examples, bare[c.Skills[i].Name] = nil, true
	}
	cases := filepath.Join(m.folder, "cases.jsonl")
	if err := copyCasesOf(bare, s.cases, cases); err != nil {
		return 0, err
	}
	after, afterErr := m.top1(c, cases)
	for i := range c.Skills {
		c.Skills[i].Examples = nil
	}
	before, beforeErr := m.top1(c, cases)
	return before - after, errors.Join(afterErr, beforeErr)
}

func copyCasesOf(skills map[string]bool, from, to string) error {
	all, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	var kept []byte
	for line := range bytes.Lines(all) {
		var c struct{ Expect string }
		if err := json.Unmarshal(line, &c); err != nil {
			return err
		}
		if skills[c.Expect] {
			kept = append(kept, line...)
		}
	}
	return os.WriteFile(to, kept, 0o600)
}

func (m meter) top1(c catalogue, cases string) (float64, error) {
	encoded, _ := json.Marshal(c) // it holds only strings
	skills := filepath.Join(m.folder, "skills.json")
	if err := os.WriteFile(skills, encoded, 0o600); err != nil {
		return 0, err
	}
	f, err := m.measure(skills, cases)
	return 100 * f.RecallAt[1], err
}
