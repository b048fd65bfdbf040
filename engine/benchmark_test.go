package engine_test

import (
	"context"
	"testing"

	"github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/engine/task"
)

func orderProject(dir string) *project {
	p := projectIn(dir)
	add := func(name string, function executor.Func, keys ...string) {
		p.Functions[name] = function
		p.manifest(name, append(keys, "version: 1.0.0", "executor: {function: "+name+"}")...)
	}
	add("fetch", giving(object{"order_count": 12, "total": 480.5, "currency": "USD", "debug": "dropped"}), reads, retried,
		`input_schema: {type: object, required: [day], properties: {day: {type: string, format: date}, channel: {enum: [web, app], default: web}}}`,
		`output_schema: {type: object, required: [order_count, total], properties: {order_count: {type: integer, minimum: 0}, total: {type: number}, currency: {type: string}}}`,
		`validation_rules: {business: ["output.order_count > 0 || output.total == 0"]}`)
	add("average", func(_ context.Context, input object) (any, error) {
		return object{"mean": input["total"].(float64) / input["count"].(float64)}, nil
	}, reads,
		`input_schema: {type: object, required: [total, count], properties: {total: {type: number}, count: {type: integer}}}`,
		`output_schema: {type: object, required: [mean], properties: {mean: {type: number}}}`)
	add("write_up", func(_ context.Context, input object) (any, error) { return object{"text": input["title"]}, nil }, reads,
		`input_schema: {type: object, required: [title, mean], properties: {title: {type: string, minLength: 1}, mean: {type: number}}}`,
		`output_schema: {type: object, required: [text], properties: {text: {type: string, maxLength: 500}}}`)
	add("send", giving(object{"sent": true, "id": "m1"}), writes,
		`input_schema: {type: object, required: [text], properties: {text: {type: string}, room: {type: string, default: sales}}}`,
		`output_schema: {type: object, required: [sent], properties: {sent: {type: boolean}, id: {type: string}}}`)
	return p.workflow("daily",
		`- {id: orders, skill: fetch, inputs: {day: "${input.day}"}}`,
		`- {id: stats, skill: average, inputs: {total: "${orders.output.data.total}", count: "${orders.output.data.order_count}"}}`,
		`- {id: report, skill: write_up, inputs: {title: "Sales on ${input.day}", mean: "${stats.output.data.mean}"}}`,
		`- {id: post, skill: send, inputs: {text: "${report.output.data.text}"}}`)
}

// BenchmarkFourSteps runs whole tasks in memory, with every input and output checked.
func BenchmarkFourSteps(b *testing.B) {
	gomega.RegisterTestingT(b)
	e := orderProject(b.TempDir()).engine()
	asked := engine.Request{Name: "daily", Input: object{"day": "2030-01-02"}}
	b.ReportAllocs()
	b.ResetTimer()
	b.RunParallel(func(pb *testing.PB) {
		for pb.Next() {
			if t := e.Start(context.Background(), asked); t.State() != task.Done {
				b.Errorf("the task ended as %s: %v", t.State(), t.Trace().Failure)
				return
			}
		}
	})
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "tasks/s")
}
