package skills

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/internal/textfile"
)

// examineFiles picks the skill files of one folder, and reports whether the folder is a skill's own.
func (s *folderSearch) examineFiles(files []string, within zone) (isSkill bool) {
	for _, path := range files {
		switch {
		case isSkillMarkdown(path) && within == assetZone:
			s.skip(problem.Position{Path: path}, "skipped as an asset of the skill around it; name this path to load it")
		case isSkillMarkdown(path) && within == fixtureZone:
			s.passedOver.Addf(problem.Position{Path: path}, "a test fixture; name this path to load it")
		case within == fixtureZone:
		case isSkillMarkdown(path) && within == skillZone && isHelperPage(path):
			s.passedOver.Addf(problem.Position{Path: path},
				"part of the skill whose folder holds it, since it has no name or description")
		case isSkillMarkdown(path):
			s.sources = append(s.sources, source{path: path, format: markdownFormat, nested: within == skillZone})
			isSkill = true
		case isManifestFile(path) && within != assetZone:
			isSkill = s.examineManifest(path, within, slices.ContainsFunc(files, isSkillMarkdown)) || isSkill
		case strings.EqualFold(filepath.Base(path), "SKILL.md.txt") && within != assetZone:
			s.skip(problem.Position{Path: path}, "skipped; rename it to SKILL.md to load it")
		}
	}
	if within == openZone && !isSkill {
		for _, path := range files {
			if isDocumentFile(path) && !isManifestFile(path) && !isKnownOtherFile(path) {
				s.examineLooseFile(path)
			}
		}
	}
	return isSkill
}

// examineManifest allows for the many other things that are called manifest.json or manifest.yaml.
func (s *folderSearch) examineManifest(path string, within zone, besideMarkdown bool) (isSkill bool) {
	root, err := document.Read(path)
	if err != nil {
		return s.examineBrokenManifest(path, err, within)
	}
	mayBeAsset := within == skillZone || besideMarkdown
	found := likelyFormatOf(root)
	switch {
	case found == unknownFormat && hasManifestKeys(root) && !isOtherDocument(root):
		found = manifestFormat // one that lacks its name
	case mayBeAsset && stem(path) == "manifest" && (!besideMarkdown || !hasOnlyListingKeys(root)):
		found = formatOf(root)
	}
	switch {
	case found == manifestFormat, found != unknownFormat && !mayBeAsset:
		s.sources = append(s.sources, source{path: path, format: found, root: root})
	case stem(path) == "skill", !isOtherDocument(root) && (!mayBeAsset || besideMarkdown && root.Get("name") != nil):
		s.skip(root.At, "skipped: this does not look like a skill's manifest")
	}
	return found == manifestFormat
}

func (s *folderSearch) examineBrokenManifest(path string, err error, within zone) (isSkill bool) {
	text, _ := textfile.Read(path) // an unreadable file mentions nothing
	if mentionsKey(text, "apiVersion", "manifest_version") {
		return false
	}
	if within == skillZone && !mentionsKey(text, "input_schema", "executor", "execution", "description") {
		s.warnOfUnreadable(err)
		return false
	}
	s.problems.Add(problem.Position{Path: path}, err)
	s.keepName(path)
	return true
}

// examineLooseFile judges a file by its content. What only resembles skills is a warning, and the rest is no concern.
func (s *folderSearch) examineLooseFile(path string) {
	root, err := document.Read(path)
	if err != nil {
		if isBrokenSkillFile(path) {
			s.problems.Add(problem.Position{Path: path}, err)
		} else {
			s.warnOfUnreadable(err)
		}
		return
	}
	if found := formatOf(root); found != unknownFormat {
		s.sources = append(s.sources, source{path: path, format: found, root: root})
	} else if hint := misspeltListKey(root); hint != "" {
		s.skip(root.At, "skipped: not a skill file%s", hint)
	} else if !isOtherDocument(root) && (isDescribed(root) || anyEntry(toolsOf(root), isDescribed)) {
		s.skip(root.At, "skipped: it is not clear that this file describes skills; name this path to load it")
	}
}

func isBrokenSkillFile(path string) bool {
	text, _ := textfile.Read(path) // an unreadable file mentions nothing
	return slices.Contains([]string{"skills", "tools", "registry"}, stem(path)) ||
		mentionsKey(text, "skills", "tools", "function", "parameters", "input_schema", "inputSchema") &&
			mentionsKey(text, "description") && !mentionsKey(text, "question", "expect", "steps", "format_version")
}

func (r *reading) warnOfUnreadable(err error) {
	for _, one := range problem.Of(err) {
		r.skip(one.At, "skipped: %s", one.Message)
	}
}

// mentionsKey is the evidence left when a file cannot be parsed.
func mentionsKey(text []byte, keys ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool {
		return bytes.Contains(text, []byte(key+":")) || bytes.Contains(text, []byte(`"`+key+`"`))
	})
}

// isKnownOtherFile recognises case files and project files by name, which spares parsing them.
func isKnownOtherFile(path string) bool {
	return slices.Contains([]string{
		"cases", "test_cases", "evals", "eval_set", "eval_queries", "trigger_eval", "trigger_tests",
		"skilldrill", "package", "package_lock", "plugin", "marketplace", "tsconfig",
	}, strings.ReplaceAll(stem(path), "-", "_"))
}
