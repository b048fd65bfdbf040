package release

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/skilldrill/skilldrill/engine/route/tiers"
	"github.com/skilldrill/skilldrill/harness"
	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/release/kept"
	"github.com/skilldrill/skilldrill/harness/release/stage"
	"github.com/skilldrill/skilldrill/harness/summary"
	"github.com/skilldrill/skilldrill/harness/target"
	"github.com/skilldrill/skilldrill/internal/hash"
	"github.com/skilldrill/skilldrill/internal/phrase"
)

// proof is the runs that some promotions rest on, beside the project as those runs must have seen it.
type proof struct {
	project  *project.Project
	stages   *stage.File
	contents *project.Contents // nil if the project has mistakes
	expected *record.Run
	moving   []*Promotion
	now      time.Time
	use      []string // flags that choose the versions
	checks   []Check

	golden, drills []string        // the paths of the records to choose from, newest first
	result         *harness.Result // nil without a run that counts
	model          *summary.Model
	baseline       string
}

func gather(p *project.Project, versions *project.Versions, moving []*Promotion, request Request) (*proof, error) {
	f := &proof{stages: versions.Stages, moving: moving, now: request.At}
	var using []string
	for _, m := range moving {
		if versions.Own.Find(m.Name) != m.skill {
			using, f.use = append(using, m.Name+"@"+m.Content), append(f.use, "--use", m.String())
		}
	}
	f.project = p.AsMeasured().Using(using...)
	if err := f.locate(request.Runs); err != nil {
		return nil, err
	}
	contents, err := f.project.Load()
	if err != nil {
		for line := range strings.Lines(err.Error()) {
			f.checks = append(f.checks, failed("project", "", "%s", strings.TrimSpace(line)))
		}
		return f, nil // a version that breaks a workflow is refused, and its change is still shown
	}
	if p.Release.Model == "" {
		f.checks = []Check{failed("release model", command(p, "run", "--model", "NAME"), "the project names none; put `release: {model: NAME}` in %s, and run on it", cmp.Or(p.File, project.FileName))}
		return f, nil
	}
	f.contents, f.expected = contents, contents.Run()
	f.expected.Inputs = record.HashInputs(f.expected)
	run, why, err := choose(f.golden, f.headerUnfit, f.unfit)
	if err != nil {
		return nil, err
	}
	if run == nil {
		f.checks = []Check{failed("run", f.rerun(), "%s", cmp.Or(why, "there is no run on the release model, "+p.Release.Model))}
		return f, nil
	}
	return f, f.judge(run)
}

// locate sorts the named records by kind, and takes the store's for a kind that has none.
func (f *proof) locate(names []string) error {
	store := f.project.Store()
	for _, name := range names {
		path, err := store.OrFaulted(name).Locate(name)
		if err != nil {
			return fmt.Errorf("--run: %w", err)
		}
		header, err := record.ReadHeader(path)
		if err != nil {
			return err
		}
		if header.Drills != nil {
			f.drills = append(f.drills, path)
		} else {
			f.golden = append(f.golden, path)
		}
	}
	for paths, from := range map[*[]string]record.Store{&f.golden: store, &f.drills: store.Faulted()} {
		if len(*paths) > 0 {
			continue
		}
		ids, err := from.IDs()
		if err != nil {
			return err
		}
		for _, id := range ids {
			*paths = append(*paths, from.Path(id))
		}
	}
	return nil
}

// choose returns the newest run that counts, whatever its verdict, so that an older pass cannot outvote
// a newer failure. Without one, it says what is wrong with the newest.
func choose(paths []string, headerUnfit func(*record.Header) string, unfit func(*record.Run) string) (chosen *record.Run, why string, err error) {
	for _, path := range paths {
		header, err := record.ReadHeader(path)
		if err != nil {
			return nil, "", err
		}
		reason := headerUnfit(header)
		if reason == "" {
			if chosen, err = record.Read(path); err != nil {
				return nil, "", err
			}
			if reason = unfit(chosen); reason == "" {
				return chosen, "", nil
			}
		}
		why = cmp.Or(why, "run "+header.ID+" "+reason)
	}
	return nil, why, nil
}

// outdated says why any kind of run is too old, or from another place.
func (f *proof) outdated(header *record.Header) string {
	limit := *f.project.Release.MaxAgeDays
	if days := f.now.Sub(header.Started).Hours() / 24; days > limit {
		return fmt.Sprintf("is stale: it is %.1f days old, and the limit is %g", days, limit)
	}
	for _, m := range f.moving {
		if f.stages.Skills[m.Name].RolledBackSince(m.Content, header.Started) {
			return fmt.Sprintf("is stale: %s has been rolled back since", m.Key)
		}
	}
	if header.Environment != f.project.Environment {
		return fmt.Sprintf("was made in the environment %q, not %q", header.Environment, f.project.Environment)
	}
	return ""
}

func (f *proof) headerUnfit(header *record.Header) string {
	wanted := f.expected.Models[0]
	i := slices.IndexFunc(header.Models, func(m target.Definition) bool { return m.Name == wanted.Name })
	switch {
	case header.Unmeasured != nil:
		return "is partial: it was made with --no-model"
	case i < 0:
		return "was not made on the release model, " + wanted.Name
	case header.Faulted():
		return "had faults in front of the model"
	case header.Selection.Partial():
		return "is partial, and only a run of every case counts"
	case header.Repeat < f.expected.Repeat:
		return fmt.Sprintf("is partial: it has %s of each case, and the project asks for %d", phrase.Plural(header.Repeat, "trial"), f.expected.Repeat)
	case len(tiers.Changes(header.Models[i].Tiers, wanted.Tiers)) > 0:
		return "is stale: the tiers of " + wanted.Name + " have changed since"
	case header.Models[i].Hash() != wanted.Hash():
		return "is stale: " + wanted.Name + " is now asked differently: " + strings.Join(target.Changes(header.Models[i], wanted), "; ")
	}
	for _, m := range f.moving {
		switch measured := skillIn(header, m.Name); {
		case measured.Name == "":
			return "is stale: it does not have " + m.Name
		case measured.Content == "":
			return "is stale: it was made before the project named a release model"
		case measured.Content != m.Content && measured.Version == m.Version:
			return "is stale: " + m.Name + " has been edited since"
		case measured.Content != m.Content:
			return fmt.Sprintf("is stale: it measured %s, not %s", kept.Key{Name: m.Name, Version: measured.Version, Content: measured.Content}, m.Label())
		}
	}
	switch now := f.expected; {
	case header.Inputs.Skills != now.Inputs.Skills && !f.offeredBesideTiers(header):
		return "is stale or partial: it offered other skills than the project has now"
	case header.Inputs.Cases != now.Inputs.Cases:
		return "is stale or partial: its cases, or the skills and stubs that they run, are not those of the project now"
	case header.TaskSettings != now.TaskSettings || !slices.Equal(header.Neutral, now.Neutral):
		return "is stale: the task settings, variables or neutral skills have changed since"
	}
	return f.outdated(header)
}

// offeredBesideTiers holds for a run of today's skills in which some model's tiers had more of them recorded.
func (f *proof) offeredBesideTiers(header *record.Header) bool {
	return header.HasTiers() && header.Inputs.Skills == hash.Of(f.contents.TieredListings())
}

func (f *proof) unfit(run *record.Run) string {
	if reason := run.Unfinished(); reason != "" {
		return "is partial: it stopped early (" + reason + ")"
	}
	cached := 0
	for i := range run.Trials {
		if run.Trials[i].Cached && run.Trials[i].Model == f.project.Release.Model {
			cached++
		}
	}
	if cached > 0 {
		return "is cached: the answers of " + phrase.Plural(cached, "trial") + " were reused, and the model must be asked afresh"
	}
	return ""
}

func skillIn(header *record.Header, name string) record.Skill {
	if i := slices.IndexFunc(header.Skills, func(s record.Skill) bool { return s.Name == name }); i >= 0 {
		return header.Skills[i]
	}
	return record.Skill{}
}

// rerun is the command that makes a run that counts.
func (f *proof) rerun(more ...string) string {
	words := append([]string{"--model", f.project.Release.Model}, f.use...)
	if f.project.Cache != "" {
		words = append(words, "--cache", project.None)
	}
	for _, m := range f.moving {
		if flag := f.liveFlag(m.skill); flag != "" {
			words = append(words, flag, m.Name)
		}
	}
	return command(f.project, "run", append(words, more...)...)
}
