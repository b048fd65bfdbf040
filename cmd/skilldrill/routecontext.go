package main

import (
	"errors"
	"fmt"
	"maps"
	"strings"

	"github.com/spf13/pflag"

	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
)

// contextFlags read what surrounds a request.
func contextFlags(flags *pflag.FlagSet, to *route.Context) {
	to.Profile = map[string]any{}
	flags.Func("profile", "`NAME=VALUE` of the user's profile, or a JSON object; repeatable", func(text string) error {
		fields, err := profileFields(text)
		maps.Copy(to.Profile, fields)
		return err
	})
	historyFlag(flags, &to.History)
}

func historyFlag(flags *pflag.FlagSet, to *[]model.Turn) {
	flags.Func("history", "an earlier `TURN`, as user:TEXT or assistant:TEXT; repeatable, oldest first", func(text string) error {
		role, content, _ := strings.Cut(text, ":")
		turn := model.Turn{Role: strings.TrimSpace(role), Content: strings.TrimSpace(content)}
		if turn.Check() != nil {
			return errors.New("write it as user:TEXT, assistant:TEXT or system:TEXT")
		}
		*to = append(*to, turn)
		return nil
	})
}

// profileFields keeps NAME=VALUE as text, as a task's --attribute does.
func profileFields(text string) (map[string]any, error) {
	if !strings.HasPrefix(strings.TrimSpace(text), "{") {
		key, value, err := keyAndValue(text)
		return map[string]any{key: value}, err
	}
	value, err := jsonvalue.Decode([]byte(text))
	if err != nil {
		return nil, fmt.Errorf("not JSON: %w", err)
	}
	fields, _ := value.(map[string]any)
	return fields, nil
}
