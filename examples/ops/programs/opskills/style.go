package main

import "github.com/skilldrill/skilldrill/examples/ops/programs/internal/review"

func styleRules() rules {
	return rules{
		{
			name: "bare-except", severity: review.Medium, suffix: ".py", pattern: `^(\s*)except\s*:`,
			message: "A bare except also catches Ctrl-C.", fix: new("${1}except Exception:"),
		},
		{
			name: "none-comparison", severity: review.Low, suffix: ".py", pattern: `\s*==\s*None\b`,
			message: "Compare with None by identity.", fix: new(" is None"),
		},
		{
			name: "debug-output", severity: review.Low, pattern: `^\s*(?:console\.log|breakpoint|println)\(`,
			message: "Debugging code is left in.",
		},
		{name: "long-line", severity: review.Low, pattern: `^.{121}`, message: "The line is over 120 characters."},
		{name: "trailing-space", severity: review.Low, pattern: `[ \t]+$`, message: "The line ends in white space.", fix: new("")},
	}
}
