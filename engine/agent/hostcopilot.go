package agent

func copilot() hostKind {
	return hostKind{
		program: "copilot", npmPackage: "@github/copilot", folder: ".agents",
		pluginFolder: pluginApart,
		env: func(at places) []string {
			// It unpacks 236 MB when it first starts. This way that happens once, as it prints its version.
			return []string{"COPILOT_PKG_CACHE_HOME=" + at.shared, "COPILOT_AUTO_UPDATE=false"}
		},
		start: startCopilot,
		read:  readCopilot,
	}
}

func startCopilot(trial hostTrial) hostStart {
	args := []string{"--output-format=json", "--no-ask-user", "--disable-client-telemetry"}
	if trial.Acts {
		servers := trial.mcpServers(object{"type": "http"})
		args = append(args, "--allow-all", "--additional-mcp-config="+jsonText(object{"mcpServers": servers}))
	} else {
		args = append(args, "--deny-tool=shell", "--deny-tool=write")
	}
	for _, plugin := range trial.plugins {
		args = append(args, "--plugin-dir="+pluginApart(trial.places, plugin))
	}
	return hostStart{args: args, env: []string{
		"COPILOT_OFFLINE=true", "COPILOT_MODEL=" + trial.Model,
		"COPILOT_PROVIDER_BASE_URL=" + trial.Gateway + "/v1", "COPILOT_PROVIDER_API_KEY=" + trial.Key,
	}}
}

func readCopilot(line []byte, said *hostOutput) {
	event := eventOf[struct {
		Type string
		Data struct{ Content, Message string }
	}](line)
	switch event.Type {
	case "assistant.message":
		said.answer = event.Data.Content
	case "session.error":
		said.failure = event.Data.Message
	}
}
