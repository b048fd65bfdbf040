package changed

import (
	"slices"

	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness/record"
)

// forgetLive makes MCP servers' tools, and the cases that call any, count as new:
// no git ref says what a server did then.
func forgetLive(before *record.Run, library *workflow.Library) {
	callsServer := func(name string) bool {
		spec := library.Find(name).Executor
		return spec != nil && spec.Kind == executor.MCP
	}
	before.Skills = slices.DeleteFunc(before.Skills, func(skill record.Skill) bool {
		manifest := library.Catalogue.Find(skill.Name).Manifest
		return manifest != nil && manifest.Live
	})
	before.Cases = slices.DeleteFunc(before.Cases, func(c golden.Case) bool {
		return c.Task != nil && slices.ContainsFunc(c.Task.Uses, callsServer)
	})
}
