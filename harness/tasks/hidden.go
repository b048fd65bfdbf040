package tasks

import (
	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/route/tiers"
	"github.com/skilldrill/skilldrill/engine/workflow"
)

// replayConfig hides what the task's model hides, so that a plan that was refused is refused again.
func (at *site) replayConfig(library *workflow.Library, model string) engine.Config {
	config := at.project.EngineConfig(library)
	if library != nil {
		config.Hidden = tiers.Hider(at.project.Targets().Entries[model].Tiers, library.TieredListings())
	}
	return config
}
