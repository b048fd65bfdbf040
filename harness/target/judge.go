package target

import (
	"fmt"
	"net/url"
	"slices"

	"github.com/skilldrill/skilldrill/golden/grade/judge"
)

// JudgeDefinition is all that a record or baseline keeps of a judge.
type JudgeDefinition struct {
	Definition
	Prompt int `json:"prompt"` // judge.Version
}

// JudgeChanges describes each way in which a judge is another one now. It is empty if either side had none.
func JudgeChanges(was, now *JudgeDefinition) []string {
	if was == nil || now == nil {
		return nil
	}
	changes := Changes(was.withoutPort(), now.withoutPort())
	if was.Prompt != now.Prompt {
		changes = append(changes, fmt.Sprintf("the version of its prompt: %d -> %d", was.Prompt, now.Prompt))
	}
	return changes
}

// withoutPort is for comparing, since a local server often gets another port each time that it starts.
func (d Definition) withoutPort() Definition {
	if d.Endpoint == nil {
		return d
	}
	if address, err := url.Parse(d.Endpoint.BaseURL); err == nil {
		d.Endpoint = new(*d.Endpoint)
		d.Endpoint.BaseURL = address.Hostname() + address.Path
	}
	return d
}

// AsJudge returns what a record keeps of a target that judges. It is nil for a nil target.
func (t *Target) AsJudge() *JudgeDefinition {
	if t == nil {
		return nil
	}
	return &JudgeDefinition{Definition: t.Definition, Prompt: judge.Version}
}

// Judge returns the target that judges these models, or nil if none is named.
func (c *Config) Judge(models []*Target) (*Target, error) {
	if c.JudgeName == "" {
		return nil, nil
	}
	return c.beside(models, "judge", c.JudgeName, c.JudgeAt)
}

// ReachJudge returns the judge of a stored run, as Reach does its models.
func (c *Config) ReachJudge(stored *JudgeDefinition, models []Definition) (*Target, error) {
	if stored.Prompt != judge.Version || stored.Endpoint == nil {
		return nil, fmt.Errorf("the run was judged with version %d of the prompt, and this build has %d", stored.Prompt, judge.Version)
	}
	own := *c
	own.Names = append(slices.Clone(c.Names), c.JudgeName)
	elsewhere := func(d Definition) bool {
		return d.Endpoint != nil && !sameHost(d.Endpoint.BaseURL, stored.Endpoint.BaseURL)
	}
	if slices.ContainsFunc(models, elsewhere) || c.Entries[stored.Name].APIKeyEnv != "" {
		own.Flags.APIKeyEnv = ""
	}
	return own.Reach(stored.Definition), nil
}
