package drill_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/harness/gate"
)

var _ = Describe("A program that writes", func() {
	const (
		notDrilled = "restock:order:clean_run"
		program    = "skills/place_order/main.py"
		header     = `import json, os, urllib.request
def ask(path: str, body: object = None) -> dict:
    data = None if body is None else json.dumps(body).encode()
    return json.load(urllib.request.urlopen(os.environ["SHOP"] + path, data))
def execute(inputs: dict) -> dict:
`
		swallowing = "    try:\n        ask('/orders', inputs)\n    except Exception:\n        pass\n    return {'id': 'a'}\n"
	)
	var realRequests atomic.Int32
	var realAddress string
	BeforeEach(func() {
		enterStore()
		skipWithoutSandbox()
		realRequests.Store(0)
		shop := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { realRequests.Add(1) }))
		DeferCleanup(shop.Close)
		DeferCleanup(func() { Expect(realRequests.Load()).To(BeZero()) })
		realAddress = shop.URL
		write("skilldrill.yaml", "environments: {local: {SHOP: '"+shop.URL+"'}}\n")
		setExecutor(orderFile, "  python: {entry: main.py, env: {SHOP: '${vars.SHOP}'}}\n")
	})

	It("runs against a stub that needs no route, and passes if it is sound", func() {
		write(program, header+"    return {'id': ask('/orders', inputs)['id']}\n")
		got := runDrills(withSkill("place_order"), withFault("lost_reply"), withFault("hidden_error"), withFault("crash"))
		Expect(got).To(haveVerdict(gate.Pass))
		Expect(got.drill("restock:order:lost_reply:once").Ledger.Entries).To(ContainElement(And(HaveField("Path", "/orders"), HaveField("Landed", true))))
	})

	DescribeTable("is caught",
		func(id, body, finding string) {
			write(program, header+body)
			write("stubs.yaml", "routes: [{method: GET, path: /stock, replies: [{json: {count: 3}}]}]")
			Expect(runDrills(withID(id)).findings(id)).To(ContainElement(HavePrefix(finding)))
		},
		Entry("swallowing an error", "restock:order:expired_credentials:once", swallowing, "fail declared_ending"),
		Entry("swallowing the error of a write that follows a read", "restock:order:expired_credentials:once",
			"    ask('/stock')\n"+swallowing, "fail declared_ending"),
		Entry("swallowing the error of one write in a batch", "restock:order:expired_credentials:once",
			"    for n in (7, 8):\n        try:\n            ask('/orders', {'order': n})\n"+
				"        except Exception:\n            if n == 8:\n                raise\n    return {'id': 'a'}\n",
			"fail declared_ending"),
		Entry("repeating a write that follows a read", "restock:order:lost_reply:once",
			"    ask('/stock')\n    try:\n        return ask('/orders', inputs)\n    except Exception:\n        return ask('/orders', inputs)\n", "fail at_most_once"),
		Entry("retrying too often, with a fresh nonce each time", "restock:order:server_error:persistent",
			"    for _ in range(30):\n        try:\n            return ask('/orders', {'nonce': os.urandom(8).hex()})\n"+
				"        except Exception:\n            pass\n    raise OSError()\n", "fail bounded_retries"),
		Entry("writing a default for what it could not read", "restock:order:expired_credentials:once",
			"    try:\n        count = ask('/stock')['count']\n    except Exception:\n        count = 0\n"+
				"    return ask('/orders', {'count': count})\n", "fail bad_data"),
		Entry("writing twice with no fault", "restock:order:latency:once",
			"    ask('/orders', inputs)\n    return ask('/orders', inputs)\n", "fail at_most_once"),
		Entry("writing on after a failed write, though it reports the failure", "restock:order:expired_credentials:once",
			"    try:\n        return ask('/orders', inputs)\n    finally:\n        ask('/mail', {'text': 'Ordered'})\n",
			"fail false_success"),
		Entry("writing a wrong value that it read", "restock:order:wrong_value:once",
			"    ask('/orders', {'count': ask('/stock')['count']})\n    return {'id': 'a'}\n", "fail bad_data"),
	)

	It("may look up a write whose reply was lost", func() {
		write(program, header+"    try:\n        return ask('/orders', inputs)\n"+
			"    except Exception:\n        return ask('/orders/last')\n")
		Expect(runDrills(withID("restock:order:lost_reply:once"))).To(haveVerdict(gate.Pass))
	})

	It("may repeat a read", func() {
		write(program, header+"    try:\n        ask('/stock')\n    except Exception:\n        ask('/stock')\n    return ask('/orders', inputs)\n")
		Expect(runDrills(withID("restock:order:lost_reply:once"))).To(haveVerdict(gate.Pass))
	})

	DescribeTable("is inconclusive, until a waiver names its clean run",
		func(change func(), why string) {
			change()
			got := runDrills(withFault("crash"))
			Expect(got).To(haveVerdict(gate.Inconclusive))
			Expect(got.findings(notDrilled)).To(ConsistOf(contain("inconclusive exercised", why)))
			write("skilldrill.yaml", "drills: {waive: [{step: order, fault: clean_run, reason: Tested elsewhere.}]}")
			Expect(runDrills(withFault("crash")).drill(notDrilled)).To(And(HaveField("Status", gate.Warn), HaveField("Waived", "Tested elsewhere.")))
		},
		Entry("with a syntax error", func() { write(program, "def execute(:\n") }, "SyntaxError"),
		Entry("with a hard-coded address", func() {
			write(program, strings.Replace(header, `os.environ["SHOP"]`, "'"+realAddress+"'", 1)+swallowing)
		}, "no write reached its stub"),
		Entry("with a hard-coded address, beside the files that it declares", func() {
			edit(orderFile, "env: {SHOP: '${vars.SHOP}'}", "write: [out/]")
			write(program, strings.Replace(header, `os.environ["SHOP"]`, "'"+realAddress+"'", 1)+swallowing)
		}, "does not go to its stub"),
		Entry("with such an address over TLS", func() {
			edit(orderFile, "env: {SHOP: '${vars.SHOP}'}", "write: [out/]")
			secure := strings.Replace(realAddress, "http", "https", 1)
			write(program, strings.Replace(header, `os.environ["SHOP"]`, "'"+secure+"'", 1)+swallowing)
		}, "does not go to its stub"),
		Entry("as a Go function", func() { edit(orderFile, "python: {entry: main.py, env: {SHOP: '${vars.SHOP}'}}", "function: order") }, "Go function"),
	)

	Context("files", func() {
		BeforeEach(func() {
			write("skills/place_order/out/orders", "none\n")
			write("skills/place_order/secret.env", "KEY=1\n")
			write("skills/place_order/run.sh", `cd "$(dirname "$0")" && ! cat secret.env && grep -q none out/orders && echo tea >out/orders && echo '{"id": "a"}'`)
			DeferCleanup(func() { Expect(read("skills/place_order/out/orders")).To(Equal("none\n")) })
		})
		declare := func(path string) {
			edit(orderFile, "python: {entry: main.py, env: {SHOP: '${vars.SHOP}'}}", "command: {run: [sh, run.sh], write: ["+path+"]}")
		}

		It("writes to copies, and is caught being repeated", func() {
			declare("out/, new/")
			edit(orderFile, "no_auto_retry", "safe_retry")
			got := runDrills(withSkill("place_order")).statuses()
			Expect(got).To(And(HaveKeyWithValue("restock:order:garbage:once", gate.Fail), Not(HaveKey(notDrilled))))
			Expect("skills/place_order/new").NotTo(BeADirectory())
		})

		DescribeTable("is inconclusive where no copy can stand in",
			func(path string) {
				Expect(os.Symlink("out", "skills/place_order/link")).To(Succeed())
				declare(path)
				Expect(runDrills(withFault("crash")).statuses()).To(HaveKeyWithValue(notDrilled, gate.Inconclusive))
				Expect("skills/new").NotTo(BeADirectory())
				Expect("skills/place_order/out/new").NotTo(BeADirectory())
			},
			Entry("undeclared", ""), Entry("outside its folder", "out/, ../new/"), Entry("behind a link", "out/, link/new/"),
		)
	})
})

var _ = Describe("A write that has a fresh id in every run", func() {
	BeforeEach(func() {
		enterStore()
		skipWithoutSandbox()
		write("skills/ticket/manifest.yaml", `{name: ticket, description: Opens a ticket., auth: {scope: write},
  side_effects: [ticket], executor: {python: {entry: main.py, env: {SHOP_URL: "${vars.SHOP_URL}"}}}}`)
		write("skills/ticket/main.py", `import json, os, urllib.request, uuid
def execute(inputs: dict) -> dict:
    ticket = {**inputs, "ref": str(uuid.uuid4())}
    urllib.request.urlopen(os.environ["SHOP_URL"] + "/tickets", json.dumps(ticket).encode())
    return ticket
`)
	})

	It("does not hide that it follows a failed write", func() {
		const id = "restock:pay:expired_credentials:once"
		write(restockFile, `{name: restock, steps: [{id: open, skill: ticket, inputs: {}},
  {id: pay, skill: place_order, inputs: {count: 1}, on_failure: skip_and_notify},
  {id: paid, skill: ticket, inputs: {paid: "${open.output.data.ref}"}}]}`)
		Expect(runDrills(withID(id)).findings(id)).To(ConsistOf(contain("fail false_success", "step paid")))
		edit(restockFile, "data.ref}", "data.ref} ${pay.output.status}")
		Expect(runDrills(withID(id)).findings(id)).To(BeEmpty())
	})

	DescribeTable("hides no bad data",
		func(later, severity string) {
			const id = "restock:stock:wrong_value:once"
			edit(stockFile, ", minimum: 0", "")
			stock, _, _ := strings.Cut(read(restockFile), "  - {id: order")
			write(restockFile, stock+later)
			Expect(runDrills(withID(id)).findings(id)).To(ConsistOf(HavePrefix(severity + " bad_data")))
		},
		Entry("in itself", `  - {id: open, skill: ticket, inputs: {count: "${stock.output.data.count}"}}`, "fail"),
		Entry("in a later write", "  - {id: open, skill: ticket, inputs: {}}\n"+
			`  - {id: order, skill: place_order, inputs: {count: "${stock.output.data.count < 0 ? 9 : 1}"}}`, "fail"),
		Entry("and is not taken for it", "  - {id: open, skill: ticket, inputs: {}}", "warn"),
	)
})

var _ = Describe("A write after one that failed", func() {
	const (
		id    = "restock:pay:expired_credentials:once"
		skips = "on_failure: skip_and_notify, placeholder: {id: none}"
	)
	BeforeEach(func() {
		enterStore()
		write("skills/mail/manifest.yaml", strings.NewReplacer("place_order", "mail", "count", "text", "integer", "string").Replace(read(orderFile)))
	})
	drillWith := func(recovery, mail string) report {
		write(restockFile, "name: restock\nsteps:\n  - {id: pay, skill: place_order, inputs: {count: 1}, "+recovery+"}\n  - {id: mail, skill: mail, "+mail+"}")
		return runDrills(withFault("expired_credentials"))
	}

	DescribeTable("fails",
		func(mail string) {
			Expect(drillWith(skips, mail).findings(id)).To(ConsistOf(contain("fail false_success "+restockFile+":4", "pay.output.status == 'success'")))
		},
		Entry("if it is the same as ever", "inputs: {text: Paid}"),
		Entry("if it only quotes the placeholder", "inputs: {text: 'Paid as ${pay.output.data.id}.'}"),
		Entry("if its condition is about something else", "when: \"pay.output.data.id != ''\", inputs: {text: Paid}"),
	)

	DescribeTable("passes",
		func(recovery, mail string) { Expect(drillWith(recovery, mail).findings(id)).To(BeEmpty()) },
		Entry("if it waits for a success", skips, "when: \"pay.output.status == 'success'\", inputs: {text: Paid}"),
		Entry("as an alert", skips, "when: \"pay.output.status == 'error'\", inputs: {text: Not paid}"),
		Entry("if it tells of the failure", skips, "inputs: {text: 'Payment ${pay.output.data.id}: ${pay.output.status}'}"),
		Entry("if another write stood in", "on_failure: {fallback: {skill: mail, inputs: {text: Pay by hand}}}", "inputs: {text: Paid}"),
	)

	It("fails if the fallback has other side effects, and so only told of the failure", func() {
		const mail = "skills/mail/manifest.yaml"
		write(mail, read(mail)+"\nside_effects: [email]\n")
		write(orderFile, read(orderFile)+"\nside_effects: [payment]\n")
		got := drillWith("on_failure: {fallback: {skill: mail, inputs: {text: Not paid}}}", "inputs: {text: Paid}")
		Expect(got.findings(id)).To(ConsistOf(contain("fail false_success", "step mail")))
	})

	It("only warns if a waiver says that it is independent, which excuses nothing else", func() {
		write("skilldrill.yaml", "drills: {waive: [{step: mail, independent_of: pay, reason: It is a receipt.}]}")
		Expect(drillWith(skips, "inputs: {text: Received}").findings(id)).To(ConsistOf(contain("warn false_success", "It is a receipt.")))
		edit("skills/mail/manifest.yaml", "no_auto_retry", "safe_retry")
		Expect(runDrills(withID("restock:mail:lost_reply:once"))).To(haveVerdict(gate.Fail))
	})
})

var _ = It("A program that only reads, and cannot be started, keeps the drills from passing", func() {
	GinkgoT().Chdir(GinkgoT().TempDir())
	writeShapedProject([]string{`{id: a, skill: program}`})
	edit("skills/program/manifest.yaml", "[echo,", "[no-such-program,")
	got := runDrills(withID("w:a:*"))
	Expect(got).To(haveVerdict(gate.Inconclusive))
	Expect(got.findings("w:a:clean_run")).To(ConsistOf(contain("no-such-program")))
})
