//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

const (
	modelName = "bench"
	toolsFile = "tools.json"
	casesFile = "cases.jsonl"

	skillCount      = 50
	minRequestBytes = 20_000
	// caseMarker precedes a case's number in its input, so that the endpoint need not decode a request.
	caseMarker = "ticket #"
)

// topic returns what the skill for a case does, and to what.
func topic(number int) (action, subject string) {
	actions := [...]string{"create", "cancel", "export", "approve", "search"}
	subjects := [skillCount / len(actions)]string{"invoice", "order", "shipment", "contract", "refund", "booking", "payroll", "subscription", "warranty", "budget"}
	return actions[number%len(actions)], subjects[number%skillCount/len(actions)]
}

func skillFor(number int) string {
	action, subject := topic(number)
	return action + "_" + subject
}

func inputFor(number int) string {
	action, subject := topic(number)
	return fmt.Sprintf("Please %s the %s from %s%d before Friday.", action, subject, caseMarker, number)
}

// catalogue returns the skills as OpenAI tools, which every tool under test can read.
func catalogue() []byte {
	tools := make([]json.RawMessage, skillCount)
	for i := range tools {
		action, subject := topic(i)
		tools[i] = fmt.Appendf(nil, `{"type":"function","function":{"name":%[1]q,`+
			`"description":"Use this to %[2]s one %[3]s in the company's records. It needs the reference of the %[3]s, and returns its state, `+
			`its owner and the time of its last change. Not for general questions about policy.",`+
			`"parameters":{"type":"object","properties":{"reference":{"type":"string","description":"The reference of the %[3]s"}}}}}`,
			skillFor(i), action, subject)
	}
	return mustMarshal(tools)
}

// mustMarshal is for values that this program makes, where an error is a bug.
func mustMarshal(value any) []byte {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return text
}

func (s scenario) casesFile() string {
	if s.yaml {
		return "cases.yaml"
	}
	return casesFile
}

func writeWorkload(dir string, s scenario) error {
	format := `{"input":%q,"expect":%q}` + "\n"
	if s.yaml {
		format = "- input: %q\n  expect: %s\n"
	}
	var lines bytes.Buffer
	for i := range s.cases {
		fmt.Fprintf(&lines, format, inputFor(i), skillFor(i))
	}
	return errors.Join(
		os.WriteFile(filepath.Join(dir, toolsFile), catalogue(), 0o644),
		os.WriteFile(filepath.Join(dir, s.casesFile()), lines.Bytes(), 0o644),
	)
}
