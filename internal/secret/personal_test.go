package secret_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/internal/secret"
)

var _ = DescribeTable("Personal", func(text, want string) {
	Expect(secret.ForKeys("a-known-secret").Personal(text)).To(Equal(want))
},
	Entry("keys", "a-known-secret, sk-made-up-0123456789abc, a1b2c3d4e5f6a1b2c3d4e5f6a1b2c3d4", "[key], [key], [key]"),
	Entry("named values", `DB_PASSWORD=open and {"token": "abcd"}`, `DB_PASSWORD=[key] and {"token": "[key]"}`),
	Entry("a password in a sentence", "my password is hunter2", "my password is [key]"),
	Entry("a plain word given as a password", "user: kim password: swordfish", "user: kim password: [key]"),
	Entry("a login in a URL", "postgres://me:p@ss@db.corp/x", "postgres://[key]@[address]/x"),
	Entry("a private key that is cut off", "see -----BEGIN RSA PRIVATE KEY-----\nabc", "see [key]"),
	Entry("emails", "a.b+c@example.co.uk, 发给kim@example.com吧", "[email], 发给[email]吧"),
	Entry("phones", "+44 20 7946 0000, (202) 555-0100, 020 7946 0000, call me on 2025550100",
		"[phone], [phone], [phone], call me on [phone]"),
	Entry("cards", "4111 1111 1111 1111 123 or 378282246310005", "[card] or [card]"),
	Entry("a card after another number", "order 2024 4111 1111 1111 1111, 4111.1111.1111.1111", "order [card], [card]"),
	Entry("a card's codes", "cvv 123, my PIN is 4321.", "cvv [key], my PIN is [key]."),
	Entry("social security numbers", "078-05-1120 or SSN: 078051120", "[ssn] or SSN: [ssn]"),
	Entry("plain words", "my password is swordfish token: abcdefgh secret: sesame",
		"my password is [key] token: [key] secret: [key]"),
	Entry("quoted words", `password: "two words", my passphrase is 'a b c'`, `password: "[key]", my passphrase is '[key]'`),
	Entry("command lines", "curl -s -u kim:open x; db --password hunter2 DB_PASS=open",
		"curl -s -u [key] x; db --password [key] DB_PASS=[key]"),
	Entry("parts of a request", "hooks.slack.com/services/T0/B0/abc x?sig=abc&a=1 Cookie: id=abc; b=c",
		"hooks.slack.com/services/[key] x?sig=[key]&a=1 Cookie: [key]"),
	Entry("passwords in other languages", "mein Passwort ist Sommer24 contraseña: Verano24 密码是 Abc12345",
		"mein Passwort ist [key] contraseña: [key] 密码是 [key]"),
	Entry("passwords in markup", "<password>open</password> {\\\"secret\\\": \\\"open\\\"} password is `a b` pwd:\n hunter22",
		"<password>[key]</password> {\\\"secret\\\": \\\"[key]\\\"} password is [key] pwd:\n [key]"),
	Entry("other ways to give one", "the password for admin is hunter2 pw: hunter2 MY_KEY=open db --token abc\nmysql -uroot -popen",
		"the password for admin is [key] pw: [key] MY_KEY=[key] db --token [key]\nmysql -uroot -p[key]"),
	Entry("keys of few digits", "SG.madeUpmadeUp.madeUpmadeUp gsk_madeUpmadeUpmadeUp ya29.madeUpmadeUpmadeUpmadeUp",
		"[key] [key] [key]"),
	Entry("phones in other forms", "to=%2B12025550100 or 06.39.98.00.01", "to=[phone] or [phone]"),
	Entry("two phones in a row", "+12025550100 202 555 0101", "[phone]"),
	Entry("an email in another script", "иван@пример.рф", "[email]"),
	Entry("an IBAN", "to DE89 3704 0044 0532 0130 00 today please", "to [iban] today please"),
	Entry("machines", "192.0.2.7:80, 2001:db8::1, 00:00:5e:00:53:01", "[address]:80, [address], [address]"),
	Entry("homes", `/home/kim/a /Users/kim C:\Users\Kim Lee\b`, `[home]/a [home] [home]\b`),
)

var _ = DescribeTable("Personal leaves alone", func(text string) {
	Expect(new(secret.Masker).Personal(text)).To(Equal(text))
},
	Entry("numbers", "order 1234567890123456 of 2026-01-05 12:30:45, v1.2.3, for 1,200.50"),
	Entry("talk of secrets", "my password is wrong. The token is expired"),
	Entry("requests", "password reset please, my token is not working, pin 100.2 and sort -u a:b"),
	Entry("code", "std::vector in src/home/page.ts, react@18.2.0, a_rather_long_function_name_for_version_2"),
)
