package faults

import "slices"

// Kind is one way to fail.
type Kind struct {
	Name      string
	Protocols []Protocol
	// Lands is set when the request reaches the backend first, and only the reply is damaged.
	Lands bool
	// Harmless is set when a sound client still gets the right data from the same attempt.
	Harmless bool
	// NeedsContainer is set when the fault acts on Options.Container.
	NeedsContainer bool
	// ForStreams is set when the fault adds nothing to the others unless the reply is streamed.
	ForStreams bool

	drops    bool       // it ends a connection with no reply
	settings func() any // returns the defaults
	variants []string   // settings worth a drill of their own, besides the defaults
}

func settings[T any]() any { return new(T) }

// Kinds lists every kind.
func Kinds() []Kind {
	wire, tools := []Protocol{HTTP, Model, MCP}, []Protocol{HTTP, MCP, Local}
	model, local := []Protocol{Model}, []Protocol{Local}
	return []Kind{
		{Name: "latency", Protocols: wire, settings: settings[Latency], Harmless: true},
		{Name: "timeout", Protocols: wire, settings: settings[Timeout]},
		{Name: "stall", Protocols: wire, settings: settings[Stall], Lands: true},
		{Name: "refused", Protocols: wire, settings: settings[Refused], drops: true},
		{Name: "reset", Protocols: wire, settings: settings[Reset], drops: true},
		{Name: "server_error", Protocols: wire, settings: settings[ServerError]},
		{Name: "rate_limit", Protocols: wire, settings: settings[RateLimit], variants: []string{"form=date"}},
		{Name: "expired_credentials", Protocols: wire, settings: settings[ExpiredCredentials]},
		{Name: "malformed", Protocols: wire, settings: settings[Malformed], Lands: true, variants: []string{"form=html", "form=cut"}},
		{Name: "wrong_type", Protocols: tools, settings: settings[WrongType], Lands: true},
		{Name: "missing_field", Protocols: tools, settings: settings[MissingField], Lands: true},
		{Name: "extra_field", Protocols: tools, settings: settings[ExtraField], Lands: true, Harmless: true},
		{Name: "wrong_value", Protocols: tools, settings: settings[WrongValue], Lands: true},
		{Name: "endless_body", Protocols: wire, settings: settings[EndlessBody], Lands: true},
		{Name: "lost_reply", Protocols: wire, settings: settings[LostReply], Lands: true, drops: true},
		{Name: "hidden_error", Protocols: wire, settings: settings[HiddenError]},
		{Name: "tool_error", Protocols: []Protocol{MCP}, settings: settings[ToolError]},

		{Name: "unknown_skill", Protocols: model, settings: settings[UnknownSkill], Lands: true},
		{Name: "bad_arguments", Protocols: model, settings: settings[BadArguments], Lands: true},
		{Name: "empty_reply", Protocols: model, settings: settings[EmptyReply], Lands: true},
		{Name: "cut_off", Protocols: model, settings: settings[CutOff], Lands: true},
		{
			Name: "cut_stream", Protocols: model, settings: settings[CutStream], Lands: true, ForStreams: true,
			variants: []string{"form=partial", "form=end", "form=error"},
		},

		{Name: "hang", Protocols: local, settings: settings[Hang]},
		{Name: "crash", Protocols: local, settings: settings[Crash], variants: []string{"late=true"}},
		{Name: "garbage", Protocols: local, settings: settings[Garbage], Lands: true},

		{Name: "kill", Protocols: wire, settings: settings[Kill], NeedsContainer: true, drops: true},
		{Name: "pause", Protocols: wire, settings: settings[Pause], NeedsContainer: true},
		{Name: "restart", Protocols: wire, settings: settings[Restart], NeedsContainer: true, drops: true},
	}
}

// Variants returns a fault for each kind that applies to a protocol, and for each of its variants,
// in a fixed order. Each fires on the first call of every route, until Route and Schedule are set.
// Leave out those whose Kind.NeedsContainer when there is none.
func Variants(protocol Protocol) []Fault {
	var all []Fault
	for _, kind := range Kinds() {
		if !slices.Contains(kind.Protocols, protocol) {
			continue
		}
		for _, variant := range append([]string{""}, kind.variants...) {
			fault, _ := Parse(kind.Name + ":" + variant) // the specs read every variant
			all = append(all, fault)
		}
	}
	return all
}
