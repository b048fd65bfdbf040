package kept

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/internal/textfile"
	"github.com/skilldrill/skilldrill/skills"
)

// Open reads a copy, for workflow.Library.With. It refuses one whose content is not that of the key.
func (s Shelf) Open(key Key) (*workflow.Skill, error) {
	dir := s.Path(key)
	skill, described, err := read(dir, key)
	if err == nil && described.Program {
		skill, err = s.setUp(skill, described, key)
	}
	if err != nil {
		return nil, problem.New(problem.Position{Path: dir}, "the kept copy of %s cannot be used: %v; restore it from version control", key, err)
	}
	if home := filepath.Join(s.Project, described.Root, described.Anchor); described.OwnsFolder && isFolder(home) {
		skill.Home = home
	}
	return skill, nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func read(dir string, key Key) (*workflow.Skill, index, error) {
	described, err := readIndex(dir)
	if err != nil {
		return nil, described, err
	}
	skill, err := described.load(filepath.Join(dir, filesName), key)
	return skill, described, err
}

func readIndex(dir string) (described index, err error) {
	text, err := textfile.Read(filepath.Join(dir, indexName))
	if err != nil {
		return described, err
	}
	if err := json.Unmarshal(text, &described); described.FormatVersion > formatVersion {
		return described, fmt.Errorf("it has format version %d, from a newer skilldrill", described.FormatVersion)
	} else if err != nil {
		return described, err
	}
	if !filepath.IsLocal(described.Anchor) {
		return described, errors.New("it names a path outside its own folder")
	}
	if described.Listing.InputSchema != nil {
		var compact bytes.Buffer
		_ = json.Compact(&compact, described.Listing.InputSchema) // it has just been decoded
		described.Listing.InputSchema = compact.Bytes()
	}
	return described, nil
}

func (d index) load(root string, key Key) (*workflow.Skill, error) {
	anchor := filepath.Join(root, d.Anchor)
	file, catalogue := filepath.Join(anchor, d.Definition), &skills.Catalogue{}
	var workflows []string
	if d.Workflow {
		workflows = []string{file}
	} else {
		source := &skills.Skill{Source: problem.Position{Path: anchor}}
		if d.Definition != "" {
			all, _ := skills.Load(file) // the other entries of a list do not matter, and the content is checked below
			versions := all.Versions(key.Name)
			if len(versions) == 0 {
				return nil, fmt.Errorf("%s does not define it", d.Definition)
			}
			source = versions[max(slices.IndexFunc(versions, func(s *skills.Skill) bool { return s.Version == key.Version }), 0)]
		}
		// The listing may have come in part from a registry, or from a SKILL.md beside the manifest.
		if source.Listing, source.Dir = d.Listing, ""; d.OwnsFolder {
			source.Dir = anchor
		}
		source.Kept, source.KeptCode, source.KeptFrom, source.KeptLoose = true, d.SharedCode, d.origin, d.LooseHash
		catalogue.Skills = []*skills.Skill{source}
	}
	library, _ := workflow.Load(catalogue, workflow.DefaultPolicy(), workflows...) // its steps' skills are not here
	skill := library.Find(key.Name)
	if skill != nil {
		hostCopies, _ := os.ReadDir(filepath.Join(root, copiesName))
		for _, entry := range hostCopies {
			if entry.IsDir() {
				skill.Copies = append(skill.Copies, filepath.Join(root, copiesName, entry.Name()))
			}
		}
	}
	if skill == nil || skill.Content() != key.Content {
		return nil, errors.New("its files were changed or removed")
	}
	skill.Kept = true
	return skill, nil
}
