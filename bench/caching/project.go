package main

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const configFile = "caching.yaml"

// The size of pm-skills, a public library of skills with cases.
const (
	skillCount      = 66
	caseCount       = 580
	descriptionSize = 370 // bytes
)

func writeProject(dir string) error {
	var skills, cases bytes.Buffer
	const filler = "Use it when the team asks for this report, and say what is still open. "
	for i := range skillCount {
		description := fmt.Sprintf("Drafts report %d. %s", i, strings.Repeat(filler, descriptionSize))
		fmt.Fprintf(&skills, "- {name: report-%d, description: %q}\n", i, description[:descriptionSize])
	}
	for i := range caseCount {
		fmt.Fprintf(&cases, "- {input: Please draft report %[1]d for the meeting in week %[2]d of our plan for "+
			"next year, expect: report-%[1]d}\n", i%skillCount, i)
	}
	return errors.Join(
		os.WriteFile(filepath.Join(dir, "skills.yaml"), skills.Bytes(), 0o644),
		os.WriteFile(filepath.Join(dir, "cases.yaml"), cases.Bytes(), 0o644),
		os.WriteFile(filepath.Join(dir, "skilldrill.yaml"), []byte("skills: [skills.yaml]\ncases: [cases.yaml]\n"), 0o644),
	)
}

// addModel writes the project's own file again with the endpoint as its model, so that file must name none.
func addModel(dir, address string) error {
	config, err := os.ReadFile(filepath.Join(dir, "skilldrill.yaml"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	config = fmt.Appendf(config, "\nmodels:\n  claude: {model: claude, api: anthropic, base_url: %q, "+
		"prices: {input: %g, output: %g}}\n", address, inputPrice, outputPrice)
	return os.WriteFile(filepath.Join(dir, configFile), config, 0o644)
}
