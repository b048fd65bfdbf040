// Package stage is the committable record of which version of each skill is live or a canary in an
// environment, on what evidence, and so of which versions a real task runs.
package stage

import (
	"slices"
	"time"

	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/harness/release/kept"
	"github.com/skilldrill/skilldrill/skills"
)

// Stage is how far a version has come.
type Stage string

// The stages. A version is on trial until it is promoted.
const (
	Trial      Stage = "trial"
	Canary     Stage = "canary"
	Live       Stage = "live"
	Earlier    Stage = "earlier" // once live, and still runnable
	RolledBack Stage = "rolled_back"
)

// Skill is the releases of one skill. Each list has the latest first.
type Skill struct {
	Live       *Release  `json:"live,omitempty"`
	Canary     *Release  `json:"canary,omitempty"`
	Earlier    []Release `json:"earlier,omitempty"`
	RolledBack []Release `json:"rolled_back,omitempty"`
	Log        []Entry   `json:"log"`

	// aliases maps the Content of a skill in the project to the EarlierContent under which it was released.
	aliases map[string]string
}

// Recognise notes that a skill of the project is one of the releases, if that was made before Content
// covered shared code and hosts' copies and all the rest is unchanged.
func (f *File) Recognise(own *workflow.Skill) {
	s := f.Skills[own.Name]
	if s == nil || len(own.Copies) == 0 && !own.Executor.IsProgram() || s.Find(own.Content()).Stage != Trial {
		return
	}
	if found := s.Find(own.EarlierContent()); found.Stage != Trial && !f.Shelf.IsWhole(found.Key) {
		if s.aliases == nil {
			s.aliases = map[string]string{}
		}
		s.aliases[own.Content()] = found.Content
	}
}

// Same reports whether a content that the stages hold is that of a version.
func (s *Skill) Same(stored, content string) bool {
	return stored == content || s.aliases[content] == stored
}

// Release is a promoted version.
type Release struct {
	kept.Key
	Rollout  *Rollout  `json:"rollout,omitempty"` // of a canary
	By       string    `json:"by,omitempty"`
	At       time.Time `json:"at,omitzero"` // when it entered its present stage
	Evidence Evidence  `json:"evidence,omitzero"`
}

// Evidence is what a promotion rested on.
type Evidence struct {
	Run         string    `json:"run"`
	Measured    time.Time `json:"measured"`
	Environment string    `json:"environment,omitempty"`
	Model       string    `json:"model"`
	ModelID     string    `json:"model_id,omitempty"`
	Served      []string  `json:"served,omitempty"`
	// ModelHash is of the endpoint, its settings and the system prompt.
	ModelHash     string `json:"model_hash"`
	Routing       Count  `json:"routing,omitzero"`
	FalseTriggers Count  `json:"false_triggers,omitzero"`
	Cases         Count  `json:"cases,omitzero"`
	Baseline      string `json:"baseline,omitempty"`
	DrillRun      string `json:"drill_run,omitempty"`
	Drills        Count  `json:"drills,omitzero"`
}

// Count is so many of so many.
type Count struct {
	Hits  int `json:"hits"`
	Total int `json:"total"`
}

// Entry is one change of stage.
type Entry struct {
	At      time.Time `json:"at"`
	By      string    `json:"by"`
	Version string    `json:"version"`
	Content string    `json:"content"`
	To      Stage     `json:"to"`
	Rollout *Rollout  `json:"rollout,omitempty"`
	Reason  string    `json:"reason,omitempty"`
}

// Staged is a release with its stage.
type Staged struct {
	*Release
	Stage Stage `json:"stage"`
}

// IsLive reports whether some version is live. It is safe on a nil skill.
func (s *Skill) IsLive() bool { return s != nil && s.Live != nil }

// All lists the releases: canary, live, earlier, rolled back. It is safe on a nil skill.
func (s *Skill) All() (all []Staged) {
	if s == nil {
		return nil
	}
	all = []Staged{{s.Canary, Canary}, {s.Live, Live}}
	for i := range s.Earlier {
		all = append(all, Staged{&s.Earlier[i], Earlier})
	}
	for i := range s.RolledBack {
		all = append(all, Staged{&s.RolledBack[i], RolledBack})
	}
	return slices.DeleteFunc(all, func(one Staged) bool { return one.Release == nil })
}

// Find returns the release with that content. Its stage is Trial if there is none.
func (s *Skill) Find(content string) Staged {
	for _, one := range s.All() {
		if s.Same(one.Content, content) {
			return one
		}
	}
	return Staged{Stage: Trial}
}

// RolledBackSince reports whether a content was rolled back after a time, whatever its stage is now. It is safe on a nil skill.
func (s *Skill) RolledBackSince(content string, since time.Time) bool {
	return s != nil && slices.ContainsFunc(s.Log, func(e Entry) bool {
		return s.Same(e.Content, content) && e.To == RolledBack && e.At.After(since)
	})
}

// NumberTaken reports whether a version's number was ever released with other content. It is safe on a nil skill.
func (s *Skill) NumberTaken(key kept.Key) bool {
	return s != nil && key.Version != "" && slices.ContainsFunc(s.Log, func(e Entry) bool {
		hadNumber := e.Version != kept.Key{Content: e.Content}.Label()
		return hadNumber && !s.Same(e.Content, key.Content) && skills.CompareVersions(e.Version, key.Version) == 0
	})
}

// Move puts a release in a stage, and out of any other. The live version that it displaces becomes
// an earlier one, and a canary that it displaces is forgotten.
func (s *Skill) Move(release Release, to Stage, reason string) {
	same := func(other Release) bool { return s.Same(other.Content, release.Content) }
	s.Earlier, s.RolledBack = slices.DeleteFunc(slices.Clone(s.Earlier), same), slices.DeleteFunc(slices.Clone(s.RolledBack), same)
	for _, place := range []**Release{&s.Live, &s.Canary} {
		if *place != nil && same(**place) {
			*place = nil
		}
	}
	if to != Canary {
		release.Rollout = nil
	}
	switch to {
	case Canary:
		s.Canary = &release
	case Live:
		if s.Live != nil {
			s.Earlier = slices.Insert(s.Earlier, 0, *s.Live)
		}
		s.Live = &release
	default:
		s.RolledBack = slices.Insert(s.RolledBack, 0, release)
	}
	entry := Entry{At: release.At, By: release.By, Version: release.Label(), Content: release.Content, To: to, Rollout: release.Rollout, Reason: reason}
	s.Log = append(slices.Clip(s.Log), entry)
}
