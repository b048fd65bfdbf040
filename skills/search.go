package skills

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/internal/glob"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/internal/realpath"
)

// Search says where a project's skills are.
type Search struct {
	Root    string   // the project's folder
	Paths   []string // files, folders or globs; with none, Root is searched as hosts search it
	Shared  []string // paths that are read as well
	Exclude glob.Exclusions
	// Plugin is the plugin under test, if there is one. A skill that several plugins ship is then its own.
	Plugin string
	// KeepShort names skills that keep their name within a plugin, because they were released under it.
	KeepShort []string
	// Thorough walks Root even where Paths are given, to pass over by name each SKILL.md outside them.
	Thorough bool
}

// HasPlaces reports whether paths were given, or hosts would find skills under Root.
func (s Search) HasPlaces() bool {
	if len(s.Paths) > 0 || slices.ContainsFunc(usualPlaces(s.Root), Holds) { // this spares most projects the survey
		return true
	}
	paths, _ := surveyRepository(s.Root).places()
	return len(paths) > 0
}

// Load is like the function Load. Finding no skill under Root is not an error.
func (s Search) Load() (*Catalogue, error) {
	var all reading
	paths, repo := all.expand(s.Paths), &repository{}
	discovers := s.Root != "" && len(s.Paths) == 0
	if discovers || s.Thorough {
		repo = surveyRepository(s.Root)
	}
	if discovers {
		paths, all = repo.places()
		all.warnings = slices.DeleteFunc(all.warnings, func(one problem.Problem) bool {
			return s.Exclude.Match(one.At.Path) != ""
		})
	}
	var sources []source
	for _, path := range slices.Concat(paths, s.Shared) {
		sources = append(sources, all.findSources(path, s.Exclude)...)
	}
	s.read(sources, &all)
	catalogue := all.catalogue()
	all.checkSize(catalogue)
	all.addHostViews(catalogue, slices.Concat(paths, s.Shared))
	s.passOverRest(repo, sources, &all)
	catalogue.preferred = s.Plugin
	catalogue.Warnings, catalogue.PassedOver = problem.Of(all.warnings.Err()), problem.Of(all.passedOver.Err())
	return catalogue, all.problems.Err()
}

// checkSize keeps builtin, whose index takes up to 100 times the text, under 2 GiB of memory.
func (r *reading) checkSize(catalogue *Catalogue) {
	const mostBytes = 16 << 20
	size := 0
	for _, skill := range catalogue.Skills {
		if size += skill.TextBytes(); size > mostBytes {
			r.problems.Addf(skill.Source, "the skills' descriptions, examples and keywords together "+
				"pass the limit of %d MiB here; load fewer at a time with --skills", mostBytes>>20)
			return
		}
	}
}

// expand replaces each glob with those of its matches that hold skills.
func (r *reading) expand(patterns []string) (paths []string) {
	for _, pattern := range patterns {
		matches, err := glob.Expand(pattern)
		if err == nil && !slices.Equal(matches, []string{pattern}) {
			matches = slices.DeleteFunc(matches, func(path string) bool { return !isWorthReading(path, pattern) })
			if len(matches) == 0 {
				err = errors.New("this pattern matches no skills")
			}
		}
		r.problems.Add(problem.Position{Path: pattern}, err)
		paths = append(paths, matches...)
	}
	return paths
}

// isWorthReading keeps a glob such as skills/* from making an error of a README or of node_modules.
// A pattern may still lead into node_modules by name.
func isWorthReading(path, pattern string) bool {
	isUnwanted := func(name string) bool { return isIgnored(name) && !strings.Contains(pattern, name) }
	if slices.ContainsFunc(strings.Split(filepath.ToSlash(path), "/"), isUnwanted) {
		return false
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return Holds(path)
	}
	return isSkillMarkdown(path) || isDocumentFile(path) && !isKnownOtherFile(path) ||
		extension(path) == ".md" && !isHelperPage(path)
}

// read reads the sources, and names each SKILL.md by the plugin that ships it.
func (s Search) read(sources []source, all *reading) {
	plugins := pluginIndex{given: s.Root, byDir: map[string]*declarations{}}
	if s.Root != "" {
		plugins.root = realpath.Of(s.Root)
	}
	owners := map[string][]plugin{} // by real path, since several links may lead to one file
	for _, file := range sources {
		if isSkillMarkdown(file.path) {
			owners[file.real] = append(owners[file.real], plugins.owners(file)...)
		}
	}
	for i, file := range readAll(sources) {
		if shipping := owners[sources[i].real]; len(shipping) > 0 {
			owner := shipping[max(0, slices.IndexFunc(shipping, func(p plugin) bool { return p.name == s.Plugin }))]
			for _, defined := range file.definitions {
				defined.Plugin, defined.PluginDir = owner.name, owner.dir
			}
		}
		all.absorb(file)
	}
	all.nameByPlugin(plugins.root, s.KeepShort)
}

// passOverRest accounts for each SKILL.md of the repository that the search did not come to.
func (s Search) passOverRest(repo *repository, sources []source, all *reading) {
	seen := map[string]bool{}
	for _, file := range sources {
		seen[file.path], seen[file.real] = true, true
	}
	for _, passed := range all.passedOver {
		seen[realpath.Of(passed.At.Path)] = true
	}
	for _, file := range repo.skillFiles {
		at := problem.Position{Path: file.path}
		switch pattern := s.Exclude.Match(file.path); {
		case seen[file.path], seen[realpath.Of(file.path)]: // the first is quicker, and nearly always enough
		case pattern != "":
			all.passOverExcluded(file.path, pattern)
		case len(s.Paths) > 0:
			all.passedOver.Addf(at, "outside the paths that --skills or the project's skills name")
		case file.aside != "":
			all.passedOver.Addf(at, "%s holds tests, samples, built files or another project; name this path to load it",
				file.aside)
		case isHelperPage(file.path):
			all.passedOver.Addf(at, "it has no name or description, and lies where no host looks for skills")
		default:
			all.skip(at, "skipped: no host looks for skills here; name it under skills to load it, or under exclude")
		}
	}
}

func (r *reading) passOverExcluded(path, pattern string) {
	r.passedOver.Addf(problem.Position{Path: path}, "excluded by %q", pattern)
}
