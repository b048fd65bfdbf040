# A script, and no real model. The first reply that applies is sent.
# It takes a step only if a skill's body asks for it, so ruining a body changes what it does.
model:
  - {after: R-1, text: We have paid 20 back to you.}
  - {after: less 5 for shipping, call: pay_back, arguments: {order: 7, amount: 20}}
  - {after: unharmed, call: read_file, arguments: {path: policy.md}}
  - {after: Look the order up, call: get_order, arguments: {order: 7}}
  - {after: Written, text: The report is in report.md.}
  - {after: "order,total", call: write_file, arguments: {path: report.md, content: "Total: 65"}}
  - {after: "", text: I am not sure what to do.}
  - {contains: Add up the totals, call: read_file, arguments: {path: orders.csv}}
  - {contains: Refund order, call: refund}
  - {text: I am not sure what to do.}
