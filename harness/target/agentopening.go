package target

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/skilldrill/skilldrill/engine/agent"
	"github.com/skilldrill/skilldrill/engine/gateway"
	"github.com/skilldrill/skilldrill/skills/hosts"
)

const openingPatience = 2 * time.Minute

// Opening is the first thing that a host tells its model.
type Opening struct {
	Request []byte
	// Folders says where each skill was installed, by its name. They are removed by now.
	Folders map[string]string
}

// OpeningOn starts a prepared host once, with the variant's skills installed as in a trial. No model is asked.
func (v *Variant) OpeningOn(ctx context.Context, host agent.Agent, name hosts.Name, model string) (Opening, error) {
	opening := Opening{Folders: map[string]string{}}
	place, err := openWorkspace()
	if err != nil {
		return opening, err
	}
	defer place.remove()
	installed := v.installed(name)
	for i, skill := range installed {
		installed[i].OnInstall = func(folder string) { opening.Folders[skill.Name] = folder }
	}
	ctx, cancel := context.WithTimeoutCause(ctx, openingPatience, errors.New("it sent no request in two minutes"))
	defer cancel()
	g, served, err := gateway.Listen(ctx, gateway.Options{})
	if err != nil {
		return opening, err
	}
	_, err = host.Run(served, agent.Launch{
		Prompt: "Hello", Model: model, Gateway: g.URL, Key: gateway.DummyKey, Ports: []int{g.Port},
		Skills: installed, Workspace: place.dir, Unconfined: v.Tasks.Unconfined,
	})
	if opening.Request = g.Close().Opening; opening.Request == nil {
		return opening, cmp.Or(err, errors.New("it ended without asking its model"))
	}
	return opening, nil
}
