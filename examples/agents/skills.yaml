# The tools of shop.py that the cases are about. The agent itself tells the model of them.
skills:
  - {name: track_order, description: Say where an order is.}
  - {name: refund_order, description: Pay back the price of an order.}
