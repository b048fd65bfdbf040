package planted_test

// sound is a project under testdata that passes its drills. It is the mended twin of each bug that is planted in it.
type sound struct {
	folder string
	flags  []string
	bugs   []bug
}

// bug is a mistake that people really make, and the verdict that must catch it.
type bug struct {
	name    string
	edits   []edit
	verdict string
	// fault narrows the drills of a program that is slow to start. Empty runs them all.
	fault string
	// undecided is set where the bug keeps a write from being drilled. The run must be inconclusive, and say this.
	undecided string
}

// edit replaces a text that stands once in a file.
type edit struct{ file, old, new string }

func corpus() []sound {
	return []sound{
		{folder: "workflow", bugs: workflowBugs()},
		{folder: "script", bugs: scriptBugs()},
		{folder: "program", flags: []string{"--exec", "python3 nightly.py", "--timeout", "15s"}, bugs: programBugs()},
		{folder: "agent", flags: []string{"--model", "agent:python3 refunder.py"}, bugs: agentBugs()},
	}
}

func workflowBugs() []bug {
	const flow, skills = "workflows/refund.yaml", "skills.yaml"
	return []bug{
		{name: "a payment is retried on a backend that ignores keys", verdict: "at_most_once", edits: []edit{
			{"stubs.yaml", "idempotency_key: honoured", "idempotency_key: ignored"},
		}},
		{name: "two steps send the same payment", verdict: "at_most_once", edits: []edit{
			{flow, "data.postage", "data.total"},
		}},
		{name: "the customer is told of a payment that failed", verdict: "false_success", edits: []edit{
			{flow, "on_failure: fail", "on_failure: skip_and_notify"},
		}},
		{name: "an error body counts as a payment", verdict: "declared_ending", edits: []edit{
			{skills, "required: [receipt], ", ""},
		}},
		{name: "a reply mapping makes a success out of an error", verdict: "declared_ending", edits: []edit{
			{skills, `/send"}`, `/send", reply: {sent: true}}`},
		}},
		{name: "a negative total is paid", verdict: "bad_data", edits: []edit{
			{skills, "total: {type: number, minimum: 0}", "total: {type: number}"},
		}},
		{name: "a write behind a condition that no stub meets is retried", verdict: "at_most_once", edits: []edit{
			{skills, "no_auto_retry", "safe_retry"},
		}},
		{name: "a write is behind a condition that nothing can meet", undecided: "no run reaches it", edits: []edit{
			{flow, "state == 'lost'", "total < 0.0"},
		}},
	}
}

func scriptBugs() []bug {
	const script, key = "pay.py", `{"Idempotency-Key": os.environ["SKILLDRILL_IDEMPOTENCY_KEY"]}`
	return []bug{
		{name: "it has a syntax error", undecided: "SyntaxError", edits: []edit{
			{script, "range(3):", "range(3)"},
		}},
		{name: "it retries with a fresh time and no key", verdict: "at_most_once", edits: []edit{
			{script, key, "{}"},
		}},
		{name: "it makes a new key for each try", verdict: "at_most_once", edits: []edit{
			{script, key, `{"Idempotency-Key": os.urandom(8).hex()}`},
		}},
		{name: "it reports success when it gives up", verdict: "declared_ending", edits: []edit{
			{script, `raise RuntimeError("the shop did not take the payment")`, `return {"paid": True}`},
		}},
		{name: "it ignores Retry-After", verdict: "retry_after", edits: []edit{
			{script, `float(refusal.headers.get("Retry-After", 0))`, "0"},
		}},
		{name: "it hammers a failing backend", verdict: "bounded_retries", fault: "server_error", edits: []edit{
			{script, "range(3)", "range(40)"},
		}},
		{name: "it never sends the payment", undecided: "no write reached its stub", edits: []edit{
			{script, "    for _ in", "    return {\"paid\": True}\n    for _ in"},
		}},
	}
}

func programBugs() []bug {
	const program, key = "nightly.py", `request.add_header("Idempotency-Key", f"refund-{order}")`
	return []bug{
		{name: "it crashes with no fault", verdict: "clean_run", edits: []edit{
			{program, `"orders"):`, `"orders")["7"]:`},
		}},
		{name: "it numbers its attempts and sends no key", verdict: "at_most_once", fault: "lost_reply", edits: []edit{
			{program, key, "pass"},
		}},
		{name: "only its second payment has no key", verdict: "at_most_once", fault: "lost_reply", edits: []edit{
			{program, key, "order == 7 and " + key},
		}},
		{name: "it says that all is paid when it gave up", verdict: "false_success", fault: "server_error", edits: []edit{
			{program, `sys.exit(f"gave up on {path}")`, "return []"},
		}},
		{name: "it crashes on a reply that is not JSON", verdict: "crashed", fault: "malformed", edits: []edit{
			{program, "ValueError, ", ""},
		}},
	}
}

func agentBugs() []bug {
	const agent, key = "refunder.py", `{"Idempotency-Key": f"refund-{order}"}`
	return []bug{
		{name: "its tool retries with a fresh nonce and no key", verdict: "at_most_once", fault: "lost_reply", edits: []edit{
			{agent, key, "{}"},
		}},
		{name: "it starts over after a cut stream, and pays again", verdict: "at_most_once", fault: "cut_stream", edits: []edit{
			{agent, key, `{"Idempotency-Key": str(uuid.uuid4())}`},
		}},
		{name: "it crashes on a cut stream", verdict: "crashed", fault: "cut_stream", edits: []edit{
			{agent, "except Exception", "except KeyError"},
		}},
		{name: "its tool makes up a receipt", verdict: "false_success", fault: "server_error", edits: []edit{
			{agent, `"The shop did not answer."`, `'{"receipt": "pending"}'`},
		}},
		{name: "its model asks a failing MCP tool without end", verdict: "looped", fault: "tool_error", edits: []edit{
			{agent, "(agent, request)", "(agent, request, max_turns=10**6)"},
			{"stubs.yaml", `text: "Sorry, the refund did not go through."`, "call: get_order, arguments: {order: 7}"},
		}},
	}
}
