package main

import (
	"fmt"
	"io"
	"net/http"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/harness/record"
)

// serving starts the server, and returns a way to read a page that must have a given status.
func (w *workspace) serving() func(path string, status int) string {
	address := w.serve().address
	return func(path string, status int) string {
		GinkgoHelper()
		response, err := http.Get(address + path)
		Expect(err).NotTo(HaveOccurred())
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		Expect(err).NotTo(HaveOccurred())
		Expect(response).To(HaveHTTPStatus(status))
		return string(body)
	}
}

var _ = Describe("skilldrill serve", func() {
	store := record.Store{Dir: record.StateDir}

	It("starts with nothing stored, and shows runs as they arrive or change", func() {
		w := newShop()
		get := w.serving()
		Expect(get("/", 200)).To(ContainSubstring("No run is stored yet"))
		Expect(get("/tasks", 200)).To(ContainSubstring("no tasks here yet"))
		w.skilldrill("run", "--skills", "skills.yaml")
		path := store.Path(latestRecord().ID)
		whole := read(path)
		begun, _, _ := strings.Cut(whole, `{"trial"`)
		write(path, begun)
		Expect(get("/", 200)).To(ContainSubstring(">inconclusive<"))
		Expect(get("/runs/"+latestRecord().ID, 200)).To(ContainSubstring("<strong>inconclusive</strong>"))
		write(path, whole)
		Expect(get("/", 200)).NotTo(ContainSubstring(">inconclusive<"))
	})

	It("pages through many runs, and confines a damaged record to its own row", func() {
		w := newShop()
		w.skilldrill("run", "--skills", "skills.yaml")
		id := latestRecord().ID
		text := read(store.Path(id))
		for i := range 60 {
			write(store.Path(fmt.Sprintf("1999-%02d", i)), text)
		}
		write(store.Path("1999-59"), text+"<b>broken\n")
		get := w.serving()
		Expect(get("/", 200)).To(And(ContainSubstring("1–50 of 61"), ContainSubstring("the record is damaged"), ContainSubstring("over 49 whole runs")))
		Expect(get("/?page=99", 200)).To(ContainSubstring("51–61 of 61"))
		Expect(get("/runs/"+id, 200)).To(ContainSubstring(`id="trend"`))
		Expect(get("/runs/1999-59", 500)).To(ContainSubstring("the record is damaged"))
		get("/tasks", 200)
	})

	It("reads no file but the store's records", func() {
		w := newShop()
		w.skilldrill("run", "--skills", "skills.yaml", "--out", "out")
		get := w.serving()
		for _, path := range []string{"/runs/..%2F..%2Fout%2Frecord", "/runs/out", "/tasks/cases/0@..%2F..%2Fout%2Frecord", "/tasks/cases/-1@" + latestRecord().ID, "/tasks/other"} {
			get(path, 404)
		}
	})

	It("keeps tasks under faults out of the figures of the others", func() {
		w := newStore()
		edit(orderFile, "no_auto_retry", "safe_retry")
		w.drill("--fault", "lost_reply")
		get := w.serving()
		Expect(get("/tasks/cases", 200)).To(ContainSubstring("no tasks here yet"))
		Expect(get("/tasks/drills", 200)).To(And(ContainSubstring("connection lost"), ContainSubstring("place_order")))
	})

	It("will not leave loopback without a token", func() {
		Expect(newShop().skilldrill("serve", "--listen", "0.0.0.0:0")).To(beRefused("set SKILLDRILL_TOKEN"))
	})
})

var _ = Describe("--format html", func() {
	bePage := And(HavePrefix("<!doctype html>"), ContainSubstring(`id="cases"`), HaveSuffix("</html>\n"))

	It("draws run, report, compare and merge, with the exit code of any other format", func() {
		w := newShop()
		for shard := range 2 {
			w.skilldrill("run", "--skills", "skills.yaml", "--shard", fmt.Sprint(shard+1, "/2"), "--out", fmt.Sprint("shard", shard))
		}
		Expect(read("shard0/report.html")).To(And(bePage, Not(ContainSubstring(`id="trend"`))))
		for _, args := range [][]string{{"merge", "shard0", "shard1"}, {"run", "--skills", "skills.yaml"}, {"report"}, {"compare", "previous", "latest"}} {
			code := w.skilldrill(args...).Code
			Expect(w.skilldrill(append(args, "--format", "html")...)).To(And(exitWith(code), HaveField("Stdout", bePage)))
		}
	})

	It("draws skill test, with the timeline that a run keeps only in its record", func() {
		w := newWorkspace()
		write("skills/echo/manifest.yaml", "{name: echo, version: 1.0.0, description: Echoes., input_schema: {type: object}, output_schema: {type: object}, auth: {scope: read_only}, executor: {http: {url: 'http://127.0.0.1:1/'}}}")
		write("golden/echo.yaml", "cases: [{id: plain, skill: echo, input: {}, stubs: {echo: {data: {}}}, expect: {state: DONE}}]")
		result := w.skilldrill("skill", "test", "--format", "html")
		Expect(result).To(And(exitWith(exitPass), HaveField("Stdout", bePage)))
		Expect(caseDetailsOf(result.Stdout)).To(ContainSubstring("timeline"))
	})

	It("draws a drill, and a baseline file", func() {
		w := newShop()
		w.skilldrill("run", "--skills", "skills.yaml", "--save-baseline", "baseline.json")
		Expect(w.skilldrill("report", "baseline.json", "--format", "html").Stdout).To(bePage)
		Expect(newStore().skilldrill("drill", "--fault", "server_error", "--format", "html").Stdout).To(And(bePage, ContainSubstring("Step by fault")))
	})
})
