package telemetry

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"net/url"
	"strconv"
	"time"

	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/model/providers"
	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/target"
)

// Trial sends the spans of a trial that has just ended. A drill has no model.
func (t *Tracer) Trial(run string, on target.Definition, trial *record.Trial, started time.Time) {
	if t == nil {
		return
	}
	root := &span{name: "trial", start: started, end: time.Now()}
	root.text("skilldrill.run.id", run)
	root.text("skilldrill.case.id", trial.Case)
	root.text("skilldrill.trial.outcome", string(trial.Outcome))
	root.text("skilldrill.trial.purpose", string(trial.Purpose))
	root.count("skilldrill.trial.number", trial.Repeat+1)
	root.flag("skilldrill.trial.cached", trial.Cached)
	if trial.Outcome == golden.Error {
		root.errorType = "no_evidence"
	}
	if trial.Drill != nil {
		root.name = "drill"
		root.text("skilldrill.fault.kind", trial.Drill.Kind)
	}
	if trial.Task == nil {
		root.decided(on, trial.Decision)
	} else {
		root.performed(on, trial)
	}
	t.send(fmt.Sprintf("%s %#v", run, trial.Slot()), root)
}

// Route sends the spans of one request that was routed outside any run.
func (t *Tracer) Route(on target.Definition, decision route.Decision, failed bool, started, ended time.Time) {
	if t == nil {
		return
	}
	root := &span{name: "route", start: started, end: ended}
	if failed {
		root.errorType = "no_evidence"
	}
	root.decided(on, decision)
	t.send(rand.Text(), root)
}

func (s *span) performed(on target.Definition, trial *record.Trial) {
	s.text("skilldrill.model", on.Name)
	var options TaskOptions
	if trial.Attempts > 0 {
		options.Model = on.Endpoint
		s.spent(trial.Decision) // a trace does not say which call used what
	}
	if task := taskSpan(trial.Task, options); task != nil {
		if s.add(task); task.end.After(s.end) { // a backoff that was skipped still shows
			s.end = task.end
		}
	}
}

func (s *span) decided(on target.Definition, decision route.Decision) {
	s.text("skilldrill.model", on.Name)
	if s.errorType == "" {
		s.text("skilldrill.answer", decision.Choice())
	}
	if !on.Prompts || decision.Attempts == 0 {
		return
	}
	// Only the last attempt is timed, so a call that was retried takes in its wait for a turn as well.
	start := s.end.Add(-time.Duration(decision.LatencyMS * float64(time.Millisecond)))
	if decision.Attempts > 1 || start.Before(s.start) {
		start = s.start
	}
	chat := s.add(chatSpan(on.Endpoint, start, s.end))
	chat.errorType = s.errorType
	chat.spent(decision)
}

func (s *span) spent(decision route.Decision) {
	s.text("gen_ai.response.model", decision.Served)
	s.count("gen_ai.usage.input_tokens", decision.Tokens.Input)
	s.count("gen_ai.usage.output_tokens", decision.Tokens.Output)
	s.count("gen_ai.usage.cache_read.input_tokens", decision.Tokens.CacheRead)
	s.count("gen_ai.usage.cache_creation.input_tokens", decision.Tokens.CacheWrite)
	s.count("gen_ai.usage.reasoning.output_tokens", decision.Tokens.Reasoning)
	s.count("skilldrill.requests", decision.Attempts)
}

func chatSpan(endpoint *model.Config, start, end time.Time) *span {
	chat := &span{name: "chat " + endpoint.ID, client: true, start: start, end: end}
	provider := providers.For(endpoint.API, "").Telemetry // it names the protocol, which other servers speak too
	if endpoint.APIVersion != "" {
		provider = "azure.ai.openai"
	}
	chat.text("gen_ai.operation.name", "chat")
	chat.text("gen_ai.provider.name", provider)
	chat.text("gen_ai.request.model", endpoint.ID)
	if address, err := url.Parse(endpoint.BaseURL); err == nil {
		port, _ := strconv.Atoi(address.Port())
		chat.text("server.address", address.Hostname())
		chat.count("server.port", cmp.Or(port, map[string]int{"http": 80, "https": 443}[address.Scheme]))
	}
	return chat
}
