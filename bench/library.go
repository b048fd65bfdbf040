//go:build unix

package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
)

const libraryFolder = "skills"

// writeLibrary writes a folder for each skill. Its words are made up, and a few are far commoner than the rest.
func writeLibrary(dir string, skills int) error {
	const consonants, vowels = "bdfgklmnprstvz", "aeiou"
	frequency := rand.NewZipf(rand.New(rand.NewPCG(1, 1)), 1.1, 3, 20_000)
	words := func(count int) string {
		var text strings.Builder
		for range count {
			text.WriteByte(' ')
			for rest := frequency.Uint64() + 100; rest > 0; rest /= uint64(len(consonants) * len(vowels)) {
				text.Write([]byte{consonants[rest/uint64(len(vowels))%uint64(len(consonants))], vowels[rest%uint64(len(vowels))]})
			}
		}
		return text.String()
	}
	for i := range skills {
		name := fmt.Sprintf("skill-%d", i)
		folder := filepath.Join(dir, libraryFolder, name)
		text := fmt.Appendf(nil, "---\nname: %s\ndescription: Use when%s.\n---\n\n# Steps\n\nFirst%s.\n", name, words(30), words(200))
		if err := errors.Join(os.MkdirAll(folder, 0o755), os.WriteFile(filepath.Join(folder, "SKILL.md"), text, 0o644)); err != nil {
			return err
		}
	}
	return nil
}

// readLint refuses a run that found errors, or did not read every skill.
func readLint(s scenario, p process) error {
	if p.ExitCode != 0 {
		return fmt.Errorf("exit code %d, not 0", p.ExitCode)
	}
	var report struct{ Skills int }
	if err := json.Unmarshal(p.stdout, &report); err != nil {
		return fmt.Errorf("report: %w", err)
	}
	if report.Skills != s.skills {
		return fmt.Errorf("%d skills were read, not %d", report.Skills, s.skills)
	}
	return nil
}
