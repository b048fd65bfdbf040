"""The tools of a shop's support agent. Their docstrings are what the model is shown."""

INSTRUCTIONS = "You help the customers of a shop. Use a tool when one fits."

ORDERS = {7: "delivered", 8: "on its way"}


def track_order(order: int) -> str:
    """Say where an order is."""
    return ORDERS.get(order, "no such order")


def refund_order(order: int) -> str:
    """Pay back the price of an order."""
    return "refunded" if ORDERS.get(order) == "delivered" else "not refundable"


def opening_hours() -> str:
    """Say when the shop is open."""
    return "9 to 17, Monday to Friday"
