package project

import (
	"maps"
	"slices"

	"github.com/skilldrill/skilldrill/engine/route"
)

// ModelNames lists the models of the project file, and builtin.
func (p *Project) ModelNames() []string {
	names := append(slices.Collect(maps.Keys(p.entries)), route.BuiltinName)
	slices.Sort(names)
	return slices.Compact(names)
}
