package gitsource

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/skills"
)

// Move is what Update did to one source.
type Move struct {
	Source                  Source
	Old, New                string // commits; Old is empty for a first pin
	Added, Removed, Changed []string
	Uncompared              error // why the old commit's skills are unknown
}

// Update moves the pins of the sources whose URL holds part to where their refs are now: all of them,
// or none after an error. It also drops the pins that hold part and that no source uses, and returns them.
func (s Shared) Update(ctx context.Context, part string) (moves []Move, dropped []Pin, err error) {
	known, err := s.read()
	if err != nil {
		return nil, nil, err
	}
	matches, err := s.matcher(part)
	if err != nil {
		return nil, nil, err
	}
	fresh := &lock{}
	for _, source := range s.Sources {
		if matches(source.Git) {
			move, err := s.move(ctx, source, s.previous(source, known), fresh)
			if err != nil {
				return nil, nil, source.wrap(err)
			}
			moves = append(moves, move)
		}
	}
	if len(known.Pins)+len(fresh.Pins) == 0 {
		return nil, nil, nil
	}
	err = s.edit(ctx, func(current *lock) {
		for _, pin := range current.Pins {
			if !matches(pin.Git) {
				fresh.Pins = append(fresh.Pins, pin)
			} else if !s.uses(pin) {
				dropped = append(dropped, pin)
			}
		}
		current.Pins = fresh.Pins
	})
	return moves, dropped, err
}

func (s Shared) uses(pin Pin) bool { return slices.ContainsFunc(s.Sources, pin.holds) }

// matcher lets a whole URL choose only itself, though it may be part of another.
func (s Shared) matcher(part string) (func(string) bool, error) {
	var urls []string
	for _, source := range s.Sources {
		urls = append(urls, source.Git)
	}
	if slices.Contains(urls, part) {
		return func(url string) bool { return url == part }, nil
	}
	matches := func(url string) bool { return strings.Contains(url, part) }
	if part != "" && !slices.ContainsFunc(urls, matches) {
		return nil, fmt.Errorf("no URL in shared_skills holds %q%s", part, problem.Suggest(part, urls))
	}
	return matches, nil
}

// previous is a source's pin or, after its ref was edited, the pin that it left behind.
func (s Shared) previous(source Source, known *lock) string {
	commit := known.commit(source)
	for _, pin := range known.Pins {
		if commit == "" && pin.Git == source.Git && !s.uses(pin) {
			commit = pin.Commit
		}
	}
	return commit
}

func (s Shared) move(ctx context.Context, source Source, old string, fresh *lock) (Move, error) {
	path, err := s.advance(ctx, source, fresh)
	if err != nil {
		return Move{}, err
	}
	move := Move{Source: source, Old: old, New: fresh.commit(source)}
	after, err := skillsAt(path)
	if err != nil {
		return Move{}, fmt.Errorf("no pin was moved, since the skills of commit %s have mistakes:\n%w", Short(move.New), err)
	}
	var before map[string]string
	if old != "" {
		if path, move.Uncompared = s.open(ctx, source, old); move.Uncompared != nil {
			return move, nil //nolint:nilerr // a pin must be able to leave a commit that is gone
		}
		before, _ = skillsAt(path) // a skill that was broken counts as added or changed
	}
	move.Added, move.Removed, move.Changed = differences(before, after)
	return move, nil
}

// skillsAt fingerprints each skill, over all of its versions.
func skillsAt(path string) (map[string]string, error) {
	catalogue, err := skills.Load(path)
	prints := map[string]string{}
	for _, name := range catalogue.Names() {
		for _, skill := range catalogue.Versions(name) {
			files := skill.FilesDigest()
			if skill.Dir == "" && (skill.Manifest != nil || filepath.Ext(skill.Source.Path) == ".md") { // its file says more than its listing
				files, _ = fingerprint(skill.Source.Path)
			}
			prints[name] += fmt.Sprintln(skill.Version, skill.Hash(), files)
		}
	}
	return prints, err
}
