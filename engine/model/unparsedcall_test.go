package model_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/model"
)

var _ = Describe("A model's text", func() {
	names := []string{"refund", "weather", "debug-error", "table", "search"}

	DescribeTable("holds a call",
		func(text string) { Expect(model.HoldsCall(text, names)).To(BeTrue()) },
		Entry("DeepSeek's markup", `<｜DSML｜function_calls><｜DSML｜invoke name="refund"></｜DSML｜invoke>`),
		Entry("DeepSeek's, for a tool that is made up", `<｜DSML｜ calls><｜DSML｜ invoke name="other">`),
		Entry("DeepSeek's older tokens", `<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>other<｜tool▁sep｜>{}`),
		Entry("DeepSeek's, with its tokens stripped", "functionrefund\n```json\n{\"order\": 7}\n```"),
		Entry("FunctionGemma", `<start_function_call>call:refund{order:<escape>7<escape>}<end_function_call>`),
		Entry("Gemma", `<|tool_call>call:refund{order:7}<tool_call|>`),
		Entry("Gemma, with its tokens stripped", `One moment. call:refund{order:7}`),
		Entry("Gemini's code", "```python\nprint(default_api.debug_error(log='x'))\n```"),
		Entry("Gemini's code without arguments", "print(default_api.weather())"),
		Entry("Mistral, with its tokens stripped", `refund[ARGS]{"order": 7}`),
		Entry("gpt-oss", `<|channel|>commentary to=refund <|constrain|>json<|message|>{"order":7}`),
		Entry("Kimi, with its tokens stripped", `functions.refund:0{"order": 7}`),
		Entry("GLM, with its tokens stripped", "refund\n<arg_key>order</arg_key>"),
		Entry("a tag with a namespace", `<minimax:tool_call> other`),
		Entry("a made-up dialect with symbols", `⟦refund|order=7⟧`),
		Entry("a made-up dialect with a label", "✿FUNCTION✿: refund\n✿ARGS✿: none"),
		Entry("a made-up dialect with a token", `<|go|>refund<|stop|>`),
		Entry("a made-up dialect with a tag", `Sure. <use_skill id="weather"/>`),
		Entry("a made-up dialect with a nested tag", `<tool><name>weather</name></tool>`),
		Entry("a made-up dialect with a prefix", ">>>refund\n{\"order\": 7}"),
		Entry("a label on its own line", "I will look.\nTOOL_CALL: weather"),
		Entry("YAML", "name: refund\narguments:\n  order: 7"),
		Entry("a name in brackets", `[[refund]]`),
		Entry("a verb and arguments", `I will call refund {"order": 7}`),
		Entry("a sentence in Chinese", `我来调用refund({"order": 7})`),
	)

	DescribeTable("holds none",
		func(text string) { Expect(model.HoldsCall(text, names)).To(BeFalse()) },
		Entry(nil, "I can use the `refund` tool if you give me the order."),
		Entry(nil, "I have `refund()` and `weather()`, and neither tells jokes."),
		Entry(nil, "The closest is this skill: refund."),
		Entry(nil, "My tools:\n1. **refund**: pays back\n2. **weather** - forecasts"),
		Entry(nil, "Tools:\n- refund\n- weather"),
		Entry(nil, "Available tools: refund, weather"),
		Entry(nil, "Available skill: refund, which does not fit."),
		Entry(nil, "| Tool | Use |\n|---|---|\n| refund | pays back |"),
		Entry(nil, "refund is not needed here."),
		Entry(nil, "refund(s) take five days."),
		Entry(nil, "[NOTE] weather is not something that I can change."),
		Entry(nil, "## weather\nIt changes."),
		Entry(nil, `Here is sample weather: {"temp": 20}`),
		Entry(nil, `{"topic": "weather", "tags": ["refund"]}`),
		Entry(nil, "```css\ntable { color: red }\n```"),
		Entry(nil, "```html\n<table border=1><td>weather</td></table><input name=\"search\"><tooltip>\n```"),
		Entry(nil, "```python\ndef search(items=None):\n    return re.search('a', items)\n```"),
		Entry(nil, "Python prints <function f at 0x7f>, and [tool.poetry] is a section."),
		Entry(nil, "Qwen wraps its calls in `<tool_call>` tags."),
		Entry(nil, "---\nname: refund\ndescription: Pays back\n---"),
		Entry(nil, "我可以使用refund技能，但不需要。"),
		Entry(nil, "<think></think>Refunds take a while."),
	)
})
