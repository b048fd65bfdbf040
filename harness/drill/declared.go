package drill

import (
	"context"

	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/faults/stub"
	"github.com/skilldrill/skilldrill/harness/project"
)

// DeclaredStubs reads the stubs in some files, or with none those of a project, which needs no skills.
func DeclaredStubs(ctx context.Context, p *project.Project, files []string) (*stub.Stubs, error) {
	if len(files) > 0 {
		return stub.Load(files...)
	}
	defer p.Close() // its MCP servers are needed only to list their tools
	if err := p.Connect(ctx); err != nil {
		return nil, err
	}
	library, err := p.LoadLibrary()
	if err != nil && len(library.Catalogue.Skills) > 0 {
		return nil, err
	}
	stubs, err := p.LoadStubs(library.Catalogue)
	if err != nil {
		return nil, err
	}
	return described(stubs, library), nil
}

// described tells the stubs what each of their skills is, and which of them write.
func described(stubs *stub.Stubs, library *workflow.Library) *stub.Stubs {
	for name := range stubs.Skills() {
		stubs = stubs.With(describe(library.Find(name)))
	}
	return stubs
}

func describe(skill *workflow.Skill) stub.Skill {
	return stub.Skill{Name: skill.Name, Write: skill.Writes(), Description: skill.Description, InputSchema: skill.InputSchema}
}
