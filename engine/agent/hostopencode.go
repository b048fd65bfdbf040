package agent

import "cmp"

func openCode() hostKind {
	return hostKind{
		program: "opencode", npmPackage: "opencode-ai", helpers: []string{"rg"}, folder: ".agents",
		env: func(places) []string {
			return []string{
				"OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_MODELS_FETCH=1",
				"OPENCODE_DISABLE_DEFAULT_PLUGINS=1", "OPENCODE_DISABLE_LSP_DOWNLOAD=1",
				"npm_config_offline=true", // it installs its plugin library into each new home
			}
		},
		start: startOpenCode,
		read:  readOpenCode,
	}
}

func startOpenCode(trial hostTrial) hostStart {
	// What is left at "ask" would end the run with no answer.
	permission := object{
		"bash": "deny", "edit": "deny", "webfetch": "deny", "external_directory": "deny", "doom_loop": "allow",
	}
	if trial.Acts {
		permission["bash"], permission["edit"], permission["external_directory"] = "allow", "allow", "allow"
	}
	settings := object{
		"share": "disabled", "snapshot": false, "permission": permission,
		"mcp":        trial.mcpServers(object{"type": "remote"}),
		"compaction": object{"auto": false}, // it would answer an overflow with summaries, without end
		"provider": object{"skilldrill": object{
			"npm":     "@ai-sdk/openai-compatible",
			"models":  object{trial.Model: object{}},
			"options": object{"baseURL": trial.Gateway + "/v1", "apiKey": trial.Key},
		}},
	}
	return hostStart{
		// Without a title, it asks the model for one.
		args: []string{"run", "--format=json", "--pure", "--title=trial", "--model=skilldrill/" + trial.Model},
		env:  []string{"OPENCODE_CONFIG_CONTENT=" + jsonText(settings)},
	}
}

func readOpenCode(line []byte, said *hostOutput) {
	event := eventOf[struct {
		Type  string
		Part  struct{ Text string }
		Error struct {
			Name string
			Data struct{ Message string }
		}
	}](line)
	switch event.Type {
	case "step_start":
		said.answer = ""
	case "text":
		said.answer += event.Part.Text
	case "error":
		said.failure = cmp.Or(event.Error.Data.Message, event.Error.Name)
	}
}
