package agent

import (
	"os"
	"path/filepath"
	"slices"
	"sync"
)

// spareSkills holds installed skills between trials. Copying a catalogue afresh costs a third as much as Claude Code does.
type spareSkills struct {
	mu   sync.Mutex
	sets []spareSet
}

// spareSet is a folder that holds one trial's skills and plugins.
type spareSet struct {
	skills, folder string // the first identifies what is installed
	plugins        []string
	states         map[string]string // of its folders as they were installed; nil until a trial may write there
}

func (s *spareSkills) take(skills string) (set spareSet, found bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	i := slices.IndexFunc(s.sets, func(set spareSet) bool { return set.skills == skills })
	if i < 0 {
		return spareSet{}, false
	}
	set = s.sets[i]
	s.sets = slices.Delete(s.sets, i, i+1)
	return set, true
}

// keep drops the oldest set past a limit, since a run may go through many variants.
func (s *spareSkills) keep(set spareSet) {
	const most = 32
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.sets = append(s.sets, set); len(s.sets) > most {
		_ = os.RemoveAll(s.sets[0].folder) // it lies in the temporary folder
		s.sets = s.sets[1:]
	}
}

func (s *spareSkills) removeAll() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, set := range s.sets {
		_ = os.RemoveAll(set.folder) // it lies in the temporary folder
	}
	s.sets = nil
}

// provideSkills installs a trial's skills, or moves in those of an earlier trial. It returns the plugins' folder
// names, and a function to call at the end. Skills are passed on only where the sandbox kept them read-only, or
// the file system shows that the trial left them untouched.
func (h *host) provideSkills(trial hostTrial) (plugins []string, release func(), err error) {
	inWorkspace := filepath.Join(trial.workspace, h.folder)
	// A case may bring files of its own for the host's folder.
	if !trial.confined || trial.Acts && (trial.AfterGrading == nil || exists(inWorkspace)) {
		plugins, err = h.install(trial.Skills, trial.places)
		return plugins, func() {}, err
	}
	inTrial := map[string]string{"skills": inWorkspace, "plugins": trial.pluginsFolder}
	skills := jsonText(trial.Skills)
	set, found := h.spare.take(skills)
	if found {
		for name, path := range inTrial {
			if err == nil {
				err = moveIfThere(filepath.Join(set.folder, name), path)
			}
		}
	} else if set.plugins, err = h.install(trial.Skills, trial.places); err == nil {
		set.skills = skills
		set.folder, err = os.MkdirTemp("", "skilldrill-skills-")
	}
	if err != nil {
		_ = os.RemoveAll(set.folder) // it lies in the temporary folder
		return nil, nil, err
	}
	if trial.Acts && set.states == nil {
		set.states = map[string]string{}
		for name, path := range inTrial {
			set.states[name] = stateOf(path)
		}
	}
	takeBack := func(name string) bool {
		untouched := !trial.Acts || set.states[name] != "" && set.states[name] == stateOf(inTrial[name])
		return untouched && moveIfThere(inTrial[name], filepath.Join(set.folder, name)) == nil
	}
	return set.plugins, func() {
		hasPlugins := takeBack("plugins") // their folder goes with the host's home
		finish := func() {
			if hasPlugins && takeBack("skills") {
				h.spare.keep(set)
			} else {
				_ = os.RemoveAll(set.folder) // the next trial installs its own
			}
		}
		if trial.Acts {
			trial.AfterGrading(finish)
		} else {
			finish()
		}
	}, nil
}

func moveIfThere(from, to string) error {
	if !exists(from) {
		return nil
	}
	return os.Rename(from, to)
}
