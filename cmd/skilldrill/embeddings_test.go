package main

import (
	"encoding/json"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/harness/record"
)

// vectorServer embeds a text as the sum of its words, each a random direction. "cash" means "refunds" to it.
type vectorServer struct {
	*httptest.Server

	mu      sync.Mutex
	weights uint64 // another number is another model
	batches [][]string
	key     string
	// answer, if set, may change a reply or answer in its place.
	answer func(texts []string, data []map[string]any) (status int, body any)
}

func serveVectors() *vectorServer {
	s := &vectorServer{}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request struct{ Input []string }
		if json.NewDecoder(r.Body).Decode(&request) != nil || r.URL.Path != "/v1/embeddings" {
			http.NotFound(w, r)
			return
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		s.batches, s.key = append(s.batches, request.Input), r.Header.Get("Authorization")
		var data []map[string]any
		for i, text := range slices.Backward(request.Input) { // only the index gives the order
			data = append(data, map[string]any{"index": i, "embedding": s.vector(text)})
		}
		var body any = map[string]any{"model": "tiny", "data": data, "usage": map[string]int{"prompt_tokens": len(data)}}
		if s.answer != nil {
			if status, other := s.answer(request.Input, data); status != 0 {
				w.WriteHeader(status)
				body = other
			}
		}
		_ = json.NewEncoder(w).Encode(body)
	}))
	DeferCleanup(s.Close)
	return s
}

func (s *vectorServer) vector(text string) []float64 {
	sum := make([]float64, 256)
	for word := range strings.FieldsSeq(strings.NewReplacer("cash", "refunds", ":", "").Replace(text)) {
		hash := fnv.New64()
		hash.Write([]byte(word))
		random := rand.New(rand.NewPCG(hash.Sum64(), s.weights))
		for i := range sum {
			sum[i] += random.NormFloat64() * float64(len(word)*len(word))
		}
	}
	return sum
}

func (s *vectorServer) change(edit func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.batches = nil
	edit()
}

func (s *vectorServer) asked() [][]string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.batches)
}

func (s *vectorServer) configure(more string) {
	write("skilldrill.yaml", fmt.Sprintf("skills: [skills.yaml]\nmodels:\n  tiny: {model: tiny, api: embeddings, base_url: %q, %s}\n", s.URL+"/v1", more))
}

var _ = Describe("An embeddings model", func() {
	var (
		w *workspace
		s *vectorServer
	)
	run := func(flags ...string) outcome {
		return w.skilldrill(append([]string{"run", "--format", "json"}, flags...)...)
	}
	answerWith := func(answer func([]string, []map[string]any) (int, any)) { s.change(func() { s.answer = answer }) }

	BeforeEach(func() {
		w, s = newShop(), serveVectors()
		write("skills.yaml", "skills:\n  - {name: invoices, description: Of a bill.}\n  - {name: refunds, description: Of a sum.}\n  - {name: shipping, description: Of a box.}\n")
		s.configure("")
	})

	It("routes by meaning, ranks, and counts what its batches took", func() {
		write("golden/cash.yaml", "- {input: cash, expect: refunds}")
		got := run("--repeat", "3")
		Expect(got).To(exitWith(exitPass))
		Expect(got.model().Accuracy).To(count(39, 39))
		Expect(got.model().FalseTriggerRate).To(count(0, 12))
		Expect(got.model().RecallAt["1"]).To(HaveValue(BeEquivalentTo(1)))
		Expect(s.asked()).To(HaveExactElements(HaveLen(16), HaveLen(3), HaveLen(17)))
		Expect(got.model().Calls).To(Equal(3))
		Expect(got.model().Tokens.Input).To(Equal(36))
		Expect(latestRecord().FormatVersion).To(Equal(record.FormatVersion))
		Expect(w.skilldrill("route", "cash").Stdout).To(ContainSubstring("tiny: refunds"))
	})

	It("asks nothing for a dry run, and guesses the batches", func() {
		writeCases(40, "refunds")
		Expect(run("--dry-run").Stdout).To(ContainSubstring(`"calls": 4`))
		Expect(s.asked()).To(BeEmpty())
		Expect(run().model().Calls).To(Equal(4))
	})

	It("learns from examples, and leaves skills without any their requests", func() {
		edit("skills.yaml", "Of a box.", "Of a box., examples: [courier late, courier lost, where is the courier]")
		write("golden/courier.yaml", "- {input: my courier, expect: shipping}")
		s.configure("fuse: false")
		got := run("--skill", "refunds", "--skill", "invoices")
		Expect(got.model().Accuracy).To(count(8, 8))
		Expect(w.skilldrill("route", "my courier").Stdout).To(ContainSubstring("tiny: shipping"))
	})

	It("adds the scores of builtin, unless it is told not to", func() {
		score := func() float64 {
			var decided struct {
				Models []struct{ Candidates []map[string]any }
			}
			Expect(json.Unmarshal([]byte(w.skilldrill("route", "shipping", "--format", "json").Stdout), &decided)).To(Succeed())
			return decided.Models[0].Candidates[0]["score"].(float64)
		}
		fused := score()
		s.configure("fuse: false")
		Expect(fused).To(BeNumerically(">", score()+0.1))
	})

	It("takes a follow-up for the request before it, and a case's own skills for the catalogue", func() {
		write("more.yaml", `
- {input: "the same, but for May", history: [{role: user, content: cash}], expect: refunds}
- {input: umbrellas, skills: [{name: umbrellas, description: Of a kind.}, {name: hats, description: Of a size.}], expect: umbrellas}`)
		Expect(run("--cases", "more.yaml").model().Accuracy).To(count(2, 2))
	})

	It("sends the prefixes, and only the key that was named for it", func() {
		w.env["OPENAI_API_KEY"], w.env["TINY_KEY"] = "made-up-for-openai", "made-up-for-tiny"
		s.configure(`query_prefix: "q ", passage_prefix: "p "`)
		run()
		Expect(slices.Concat(s.asked()...)).To(ContainElements("q refunds 1", "p refunds: Of a sum."))
		Expect(s.key).NotTo(ContainSubstring("made-up"))
		s.configure("api_key_env: TINY_KEY")
		run()
		Expect(s.key).To(Equal("Bearer made-up-for-tiny"))
	})

	It("draws up a language model's shortlist, in batches", func() {
		chat := serve(perfect)
		write("skilldrill.yaml", read("skilldrill.yaml")+fmt.Sprintf("  chat: {model: stub, base_url: %q, tiers: {shortlist: {size: 1, by: tiny}}}\n", chat.url))
		got := run("--model", "chat")
		Expect(got.model().Accuracy).To(count(12, 12))
		Expect(chat.asked()).To(HaveEach(HaveField("Tools", HaveLen(1))))
		Expect(got.report().Notes).To(ContainElement(ContainSubstring("tiny drew up shortlists, and took 3 calls")))
	})

	It("fails against a baseline when a higher threshold loses cases, and names the change", func() {
		Expect(run("--save-baseline", "base.json")).To(exitWith(exitPass))
		s.configure("threshold: 50, fuse: false")
		got := run("--baseline", "base.json")
		Expect(got).To(exitWith(exitFail))
		Expect(got.report().Comparison.Models[0].Changes).To(ConsistOf("threshold: the default -> 50", "fuse: true -> false"))
		Expect(got.model().ExtraTrials).To(BeZero())
		Expect(w.run(serve(perfect), "--baseline", "base.json")).To(beRefused("no model pairs"))
	})

	Describe("that misbehaves", func() {
		DescribeTable("gives errors, never answers", func(spoil func(data []map[string]any) any, complaint string) {
			answerWith(func(_ []string, data []map[string]any) (int, any) { return 200, map[string]any{"data": spoil(data)} })
			got := run()
			Expect(got).To(exitWith(exitNotMeasured))
			Expect(got.model().Errors).To(Equal(16))
			Expect(got.Stdout).To(ContainSubstring(complaint))
		},
			Entry("with a vector too many", func(d []map[string]any) any { return append(d, d[0]) }, "vectors for"),
			Entry("with a wrong index", func(d []map[string]any) any { d[0]["index"] = 99; return d }, "out of range"),
			Entry("with NaN as null", func(d []map[string]any) any { d[0]["embedding"] = []any{1, nil}; return d }, "not a number"),
			Entry("with zeros", func(d []map[string]any) any { d[0]["embedding"] = []int{0, 0}; return d }, "all zeros"),
		)

		It("is caught when the size of its vectors changes midway", func() {
			answerWith(func(texts []string, data []map[string]any) (int, any) {
				for i := range data {
					data[i]["embedding"] = slices.Repeat([]int{1}, len(texts))
				}
				return 0, nil
			})
			Expect(run()).To(And(exitWith(exitNotMeasured), HaveField("Stdout", ContainSubstring("vectors of 16 values, and now of 3"))))
		})

		It("costs only its own case when it refuses one text", func() {
			answerWith(func(texts []string, _ []map[string]any) (int, any) {
				if len(texts) > 5 || slices.Contains(texts, "refunds 2") {
					return 413, "too large"
				}
				return 0, nil
			})
			got := run().model()
			Expect(got.Errors).To(Equal(1))
			Expect(got.Accuracy).To(count(11, 11))
		})

		It("is asked again after a 503, and given up after a 401", func() {
			answerWith(func([]string, []map[string]any) (int, any) { s.answer = nil; return 503, "busy" })
			Expect(run()).To(exitWith(exitPass))
			writeCases(200, "refunds")
			answerWith(func([]string, []map[string]any) (int, any) { return 401, "expired" })
			Expect(run()).To(And(exitWith(exitNotMeasured), HaveField("Stdout", ContainSubstring("expired"))))
			Expect(len(s.asked())).To(BeNumerically("<", 20))
		})
	})

	Describe("with a cache", func() {
		var file string
		BeforeEach(func() {
			Expect(run("--cache", "kept")).To(exitWith(exitPass))
			files, _ := filepath.Glob("kept/*")
			Expect(files).To(HaveLen(1))
			file = files[0]
			s.change(func() {})
		})

		It("embeds only the probes and what is new, says so, and stores no text", func() {
			write("golden/cash.yaml", "- {input: cash, expect: refunds}")
			Expect(run("--cache", "kept").report().Notes).To(ContainElement(HavePrefix("tiny: 19 of 20 vectors were reused")))
			Expect(s.asked()).To(HaveExactElements(HaveLen(16), ConsistOf("cash")))
			Expect(read(file)).NotTo(ContainSubstring("refunds"))
		})

		It("reuses nothing unless asked", func() {
			Expect(run().report().Notes).NotTo(ContainElement(ContainSubstring("reused")))
			Expect(s.asked()).To(HaveLen(3))
		})

		It("notices another model behind the same name, and mixes no vectors", func() {
			s.change(func() { s.weights = 7 })
			got := run("--cache", "kept")
			Expect(got.report().Notes).To(ConsistOf(ContainSubstring("the model behind its name has changed")))
			Expect(s.asked()).To(HaveLen(3))
			Expect(run("--cache", "kept").report().Notes).To(ConsistOf(ContainSubstring("19 of 19")))
		})

		It("works offline, where a new text is an error", func() {
			write("golden/cash.yaml", "- {input: cash, expect: refunds}")
			got := run("--cache", "kept", "--offline")
			Expect(got.model().Accuracy).To(count(12, 12))
			Expect(got.model().Errors).To(Equal(1))
			Expect(got.report().Notes).To(ContainElement(ContainSubstring("nothing shows that the endpoint still gives them")))
			Expect(s.asked()).To(BeEmpty())
		})

		It("mends a line that was cut short, and refuses a newer format", func() {
			write(file, read(file)[:len(read(file))-100])
			Expect(run("--cache", "kept").report().Notes).To(ConsistOf(ContainSubstring("18 of 19")))
			write(file, `{"format_version": 2}`)
			Expect(run("--cache", "kept")).To(beRefused("format version 2", "upgrade skilldrill"))
		})
	})

	DescribeTable("refuses a key that would do nothing", func(entry, complaint string) {
		write("skilldrill.yaml", "skills: [skills.yaml]\nmodels:\n  tiny: {model: tiny, base_url: \""+s.URL+"\", "+entry+"}\n")
		Expect(run()).To(beRefused("skilldrill.yaml:3", complaint))
	},
		Entry(nil, "threshold: 2", "only builtin and embeddings"),
		Entry(nil, "fuse: false", "need `api: embeddings`"),
		Entry(nil, "api: embeddings, threshold: 0", "above 0"),
		Entry(nil, "api: embeddings, offer: list", "for language models"),
		Entry(nil, "api: embeddings, settings: {encoding_format: base64}", "encoding_format"),
	)
})
