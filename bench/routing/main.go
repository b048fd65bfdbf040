// Command routing measures the builtin router of a skilldrill binary on public data sets, and prints
// the table of docs/builtin.md. That page says what the data folder holds.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

// A set is a catalogue with its cases, as paths in the data folder.
type set struct {
	name, have    string
	skills, cases string // no cases means those beside the skills
	halved        bool   // whether to measure it again with examples for every second skill
}

func sets() []set {
	return []set{
		{"pm-skills", "descriptions", "pm-skills/june/skills", "", false},
		{"ToolE", "descriptions", "toole/skills-descriptions.json", "toole/test.jsonl", false},
		{"ToolE", "10 examples", "toole/skills-10-examples.json", "toole/test.jsonl", true},
		{"ToolE", "all examples", "toole/skills-all-examples.json", "toole/test.jsonl", true},
		{"CLINC150", "10 examples", "clinc150/skills-10-examples.json", "clinc150/test.jsonl", true},
		{"CLINC150", "all examples", "clinc150/skills-all-examples.json", "clinc150/test.jsonl", true},
		{"Banking77", "10 examples", "banking77/skills-10-examples.json", "banking77/test.jsonl", false},
		{"Banking77", "all examples", "banking77/skills-all-examples.json", "banking77/test.jsonl", false},
	}
}

func main() {
	binary := flag.String("skilldrill", "bin/skilldrill", "the binary to measure")
	flag.Parse()
	if err := run(os.Stdout, *binary, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "routing:", err)
		os.Exit(1)
	}
}

func run(out io.Writer, binary string, args []string) error {
	if len(args) != 1 {
		return errors.New("usage: routing [-skilldrill BINARY] DATA_FOLDER")
	}
	data, dataErr := filepath.Abs(args[0])
	binary, binaryErr := filepath.Abs(binary)
	if err := errors.Join(dataErr, binaryErr); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "routing")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	m := meter{binary, scratch}

	fmt.Fprintln(out, "| Set | Skills have | Top-1 | Recall at 10 | Accuracy | False triggers | Cost to the other half |")
	fmt.Fprintln(out, "|---|---|---|---|---|---|---|")
	for _, s := range sets() {
		s.skills = filepath.Join(data, s.skills)
		if s.cases != "" {
			s.cases = filepath.Join(data, s.cases)
		}
		row, err := m.row(s)
		if err != nil {
			return fmt.Errorf("%s with %s: %w", s.name, s.have, err)
		}
		fmt.Fprintln(out, row)
	}
	return nil
}
