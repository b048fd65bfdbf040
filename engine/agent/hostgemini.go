package agent

func geminiCLI() hostKind {
	return hostKind{
		program: "gemini", npmPackage: "@google/gemini-cli", folder: ".agents",
		env: func(places) []string {
			// It would otherwise start itself a second time, only to raise its memory limit.
			return []string{"GEMINI_CLI_NO_RELAUNCH=true", "GEMINI_FORCE_FILE_STORAGE=true"}
		},
		start: startGeminiCLI,
		read:  readGeminiCLI,
	}
}

// Without this rule it lists the skills, and leaves out the tool that loads one.
const geminiLoads = `[[rule]]
toolName = "activate_skill"
decision = "allow"
priority = 100
`

// This rule holds in every approval mode, so a model gains nothing by entering plan mode and leaving it.
const geminiChangesNothing = `[[rule]]
toolName = ["run_shell_command", "write_file", "replace", "web_fetch"]
decision = "deny"
priority = 100
`

func startGeminiCLI(trial hostTrial) hostStart {
	approval, policy := "default", geminiLoads+geminiChangesNothing
	if trial.Acts {
		approval, policy = "yolo", geminiLoads
	}
	settings := object{
		"security": object{"auth": object{"selectedType": "gemini-api-key"}},
		"privacy":  object{"usageStatisticsEnabled": false},
		"general": object{
			"enableAutoUpdate": false, "enableAutoUpdateNotification": false, "maxAttempts": 1 + trial.retries(),
		},
		"mcpServers": trial.mcpServers(object{"type": "http"}),
	}
	return hostStart{
		args: []string{"--output-format=stream-json", "--skip-trust", "--model=" + trial.Model, "--approval-mode=" + approval},
		env:  []string{"GOOGLE_GEMINI_BASE_URL=" + trial.Gateway, "GEMINI_API_KEY=" + trial.Key},
		files: map[string]string{
			".gemini/settings.json":        jsonText(settings),
			".gemini/policies/skills.toml": policy,
		},
	}
}

func readGeminiCLI(line []byte, said *hostOutput) {
	event := eventOf[struct {
		Type, Role, Content string
		Error               struct{ Message string }
	}](line)
	switch {
	case event.Type == "message" && event.Role == "assistant":
		said.answer += event.Content
	case event.Type == "tool_use":
		said.answer = "" // what came before a call is no answer
	case event.Type == "result":
		said.failure = event.Error.Message
	}
}
