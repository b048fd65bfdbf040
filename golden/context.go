package golden

import (
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/skills"
)

// context reads what surrounds a case's input. It is nil when nothing does.
func (l *loader) context(written *writtenCase) (_ *route.Context, borrowed []string) {
	context := route.Context{History: l.history(written.History), Profile: l.profile(written.Profile)}
	context.Skills, borrowed = l.ownCatalogue(written.Skills)
	if len(context.History)+len(context.Profile)+len(context.Skills) == 0 {
		return nil, nil
	}
	return new(context), borrowed
}

// history reads turns written as {role: user, content: TEXT} or as {user: TEXT}.
func (l *loader) history(written []*document.Node) (turns []model.Turn) {
	for _, node := range written {
		var turn model.Turn
		before := len(l.problems)
		switch {
		case node.Kind != document.Map:
			l.problems.Addf(node.At, "history: a turn is `user: TEXT` or `assistant: TEXT`, not %s", node.Kind)
		case node.Get("role") != nil || node.Get("content") != nil:
			l.decode(node, &turn)
		case len(node.Fields) != 1:
			l.problems.Addf(node.At, "history: a turn has one speaker; start each with a dash")
		default:
			turn.Role = node.Fields[0].Key
			l.decode(node.Fields[0].Value, &turn.Content)
		}
		turn.Role, turn.Content = strings.ToLower(strings.TrimSpace(turn.Role)), strings.TrimSpace(turn.Content)
		switch err := turn.Check(); {
		case len(l.problems) > before:
		case err != nil:
			l.problems.Addf(node.At, "history: %v", err)
		default:
			turns = append(turns, turn)
		}
	}
	return turns
}

func (l *loader) profile(node *document.Node) map[string]any {
	if node == nil || isBlank(node) {
		return nil
	}
	if node.Kind != document.Map {
		l.problems.Addf(node.At, "profile must be a map, such as {role: guest}, not %s", node.Kind)
		return nil
	}
	profile, _ := l.value(node).(map[string]any)
	return profile
}

// setting identifies the context as it was written, whatever its wrapping. It is empty for none.
func (c *Case) setting() string {
	if c.Context == nil {
		return ""
	}
	// A borrowed skill goes by its name, since an edit to it is what a baseline is there to judge.
	named := make([]skills.Listing, len(c.Borrowed))
	for i, name := range c.Borrowed {
		named[i].Name = name
	}
	context := *c.Over(named).Context
	context.History = slices.Clone(context.History)
	for i, turn := range context.History {
		context.History[i].Content = wording(turn.Content)
	}
	return context.Hash()
}
