package main

import "github.com/skilldrill/skilldrill/examples/ops/programs/internal/review"

const secretRule = "hardcoded-secret"

func securityRules() rules {
	return rules{
		{
			name: secretRule, severity: review.Critical,
			pattern: `(?i)(?:password|secret|token|api_?key)["']?\s*(?::=|=|:)\s*["'][^"'$]{4,}["']`,
			message: "A credential is written in the code. Revoke it, and read it from the environment.",
		},
		{
			name: "sql-injection", severity: review.Critical,
			pattern: `(?:Sprintf\(|\bf)["'](?:SELECT|INSERT|UPDATE|DELETE) .*(?:%[sv]|\{)|["'](?:SELECT|INSERT|UPDATE|DELETE) .*["']\s*[+%]\s*[\w(]`,
			message: "SQL is built from text. Pass values as parameters.",
		},
		{
			name: "shell-injection", severity: review.High, suffix: ".py", pattern: `\bshell\s*=\s*True\b|\bos\.system\(`,
			message: "A command goes through the shell. Pass its arguments as a list.",
		},
		{
			name: "tls-unverified", severity: review.High, suffix: ".py", pattern: `\bverify\s*=\s*False\b`,
			message: "The server's certificate is not checked.", fix: new("verify=True"),
		},
		{name: "weak-hash", severity: review.Medium, pattern: `\b(?:md5|sha1)[.(]`, message: "MD5 and SHA-1 have known collisions."},
	}
}
