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
const geminiPolicy = `[[rule]]
toolName = "activate_skill"
decision = "allow"
priority = 100
`

func startGeminiCLI(trial hostTrial) hostStart {
	// With no terminal to ask at, it offers no tool that changes anything unless all are approved.
	approval := "default"
	if trial.Acts {
		approval = "yolo"
	}
	settings := object{
		"security": object{"auth": object{"selectedType": "gemini-api-key"}},
		"privacy":  object{"usageStatisticsEnabled": false},
		"general":  object{"enableAutoUpdate": false, "enableAutoUpdateNotification": false, "maxAttempts": 1},
	}
	return hostStart{
		args: []string{"--output-format=stream-json", "--skip-trust", "--model=" + trial.Model, "--approval-mode=" + approval},
		env:  []string{"GOOGLE_GEMINI_BASE_URL=" + trial.Gateway, "GEMINI_API_KEY=" + trial.Key},
		files: map[string]string{
			".gemini/settings.json":        jsonText(settings),
			".gemini/policies/skills.toml": geminiPolicy,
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
