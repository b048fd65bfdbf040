"""Finds outliers by Tukey's fences, which one extreme value cannot widen."""

from __future__ import annotations

from statistics import quantiles

FENCE = 1.5  # in interquartile ranges


def execute(inputs: dict[str, list[float]]) -> dict[str, object]:
    amounts = inputs["amounts"]
    lower, median, upper = quantiles(amounts, n=4, method="inclusive")
    reach = FENCE * (upper - lower)
    outliers = [x for x in amounts if not lower - reach <= x <= upper + reach]
    return {"median": median, "outliers": outliers}
