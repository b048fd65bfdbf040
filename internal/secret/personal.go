package secret

import (
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// shape is a kind of secret that can be told by its looks. The last group that matched, or else all, is masked.
type shape struct {
	mark    string
	pattern *regexp.Regexp
	// length returns how much of a match is the secret, which may be nothing. Without it, all is.
	length func(match string) int
}

const (
	keyName = `(?:passw(?:or[dt]|d)|passphrase|passcode|_pass|pwd|\bpw|secret|token|(?-i:[A-Z]_KEY)|` +
		`(?:api|access|private|account|secret)[ _-]?key|` + otherPasswords + `)`
	otherPasswords = `kennwort|contraseña|senha|mot de passe|wachtwoord|пароль|密码|パスワード|비밀번호`
	// letter leaves out the scripts without spaces, where the words around an email address would be taken too.
	letter = `\p{Latin}\p{Cyrillic}\p{Greek}`
)

// Earlier shapes go first, so that a password in a URL is not taken for an email address.
// They are compiled at first use, since few commands need them.
var shapes = sync.OnceValue(func() []shape {
	return []shape{
		{"[key]", regexp.MustCompile(`(?s)-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----.*?(?:-----END [A-Z ]*-----|\z)`), nil},
		{"[key]", regexp.MustCompile(`://([^\s/:@]*:[^\s/]+)@`), nil},
		{"[key]", regexp.MustCompile(`\b(?:(?:sk|pk|rk|gh[pousr]|github_pat|glpat|xox[a-z]|hf|npm|whsec|gsk|xai)[-_][\w-]{16,}|` +
			`(?:AKIA|ASIA)[A-Z0-9]{16}|AIza[\w-]{30,}|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)`), ifHasDigitOrCapital},
		{"[key]", regexp.MustCompile(`\b(?:[sr]k_(?:live|test)_\w{16,}|(?:SG|ya29)\.[\w.-]{20,}|\d{8,10}:AA[\w-]{30,})`), nil},
		{"[key]", regexp.MustCompile(`(?i)` + keyName + `(?:>([^<\n]+)</|\\": *\\"([^\\\n]+))|` +
			`--(?:password|token|api-key) +([^\s"'-]\S*)|\bmysql\w* (?:[^\n]* )?(?-i:-p)(\S+)`), nil},
		{"[key]", regexp.MustCompile(`(?i)\b(?:bearer|authorization: basic) +([\w.~+/=-]{12,})`), ifHasDigitOrCapital},
		{"[key]", regexp.MustCompile(`(?i)` + keyName + `["']?(?: *[=:] *| is:? +)(?:"([^"\n]+)|'([^'\n]+)|` +
			`\x60([^\x60\n]+))`), nil},
		{"[key]", regexp.MustCompile(`(?i)(?:` + keyName + `["']? *= *|[?&](?:key|sig|signature)=)([^\s"'&]+)`), nil},
		{"[key]", regexp.MustCompile(`\bcurl\b[^\n]*? (?:-u|--user) +["']?([^\s"':]*:[^\s"']+)|(?i:\bcookie): *(\S+=[^\n"']+)|` +
			`(?:hooks\.slack\.com/services|discord\.com/api/webhooks)/([\w/-]+)|` +
			`(?i:\b(?:cvv2?|cvc|pin|otp)(?: code)?(?: is|:)?) *(\d{3,8})(?:[^\d.]|\.?$|\.\s)`), nil},
		{"[key]", regexp.MustCompile(`(?i)pass(?:word|wd|phrase): *([^\s"']{4,})`), nil},
		{"[key]", regexp.MustCompile(`(?i)` + keyName + `(?:["']?: *| (?:is|was):? +)([^\s"']{4,})`), unlessRemark},
		{"[key]", regexp.MustCompile(`(?i)` + keyName + `(?:(?: for \S+)? (?:is|ist|es|est) +|\s*[:：是は]\s*| +)` +
			`([^\s"']{6,})`), ifHasDigitAndLetter},
		{"[email]", regexp.MustCompile(`[` + letter + `\d][` + letter + `\d._%+'-]*(?:[@＠]|%40)` +
			`(?:[` + letter + `\d-]+\.)+[` + letter + `]{2,}`), nil},
		{"[home]", regexp.MustCompile(`(?:^|[^\w.]|/mnt/[a-z]|/var)((?:/home|/Users)/[^\s/"'\x60,;)]+)|` +
			`((?i:[a-z]:[\\/]+Users[\\/]+)(?:[^\s\\/"']+(?: [^\s\\/"']+){1,2}\\|[^\s\\/"']+))`), withoutBackslash},
		{"[iban]", regexp.MustCompile(`(?i)\b[A-Z]{2}\d\d(?:[ -]?[A-Z0-9]){11,30}`), ibanLength},
		{"[key]", regexp.MustCompile(`[A-Za-z0-9+_-]{32,}={0,2}`), ifRandom},
		{"[address]", regexp.MustCompile(`\b(?:[0-9A-Fa-f]{2}[:-]){5}[0-9A-Fa-f]{2}\b`), nil},
		{"[address]", regexp.MustCompile(`\b\d{1,3}(?:\.\d{1,3}){3}\b|\b[0-9A-Fa-f]{1,4}(?::[0-9A-Fa-f]{0,4}){2,7}\b`), ifAddress},
		{"[address]", regexp.MustCompile(`(?i)\b(?:[a-z0-9-]+\.)+(?:internal|corp|lan|intranet)\b`), nil},
		{"[card]", regexp.MustCompile(`\b(?:\d{13,19}|\d{4}(?:[ .\x{a0}-]\d{3,6}){2,12})\b`), ifHoldsCard},
		{"[ssn]", regexp.MustCompile(`\b\d{3}-\d\d-\d{4}\b|(?i:\bssn|social security)\D{1,16}(\d{3} ?\d\d ?\d{4})\b`), nil},
		{"[phone]", regexp.MustCompile(`(?:\+|%2B)\d(?:[ ().\x{a0}-]{0,2}\d){7,}|(?:\(\d{3}\) ?|\b\d{3}[ .-])\d{3}[ .-]\d{4}\b|` +
			`\b0[1-9](?:(?:[ /-]?\d){8,10}|(?:\.\d\d){4})\b|\b1[3-9]\d{9}\b|` +
			`(?i:\b(?:phone|tel|mobile|cell|call|text|whatsapp))\D{1,16}(\d{9,14})\b`), nil},
	}
})

// Personal masks the known secrets, and whatever looks like a key or a personal detail.
// Names, street addresses and dates of birth have no shape, so it cannot find them.
func (m *Masker) Personal(text string) string {
	text = m.Text(text)
	for _, s := range shapes() {
		text = s.mask(text)
	}
	return text
}

func (s shape) mask(text string) string {
	var clean strings.Builder
	done := 0
	for _, at := range s.pattern.FindAllStringSubmatchIndex(text, -1) {
		for at[len(at)-1] < 0 {
			at = at[:len(at)-2]
		}
		start, end := at[len(at)-2], at[len(at)-1]
		if s.length != nil {
			end = start + s.length(text[start:end])
		}
		if end > start {
			clean.WriteString(text[done:start] + s.mark)
			done = end
		}
	}
	return clean.String() + text[done:]
}

func allIf(holds bool, match string) int {
	if holds {
		return len(match)
	}
	return 0
}

func withoutBackslash(match string) int { return len(strings.TrimSuffix(match, `\`)) }

func ifHasDigitOrCapital(match string) int {
	return allIf(strings.ContainsFunc(match, func(r rune) bool { return unicode.IsDigit(r) || unicode.IsUpper(r) }), match)
}

func ifHasDigitAndLetter(match string) int {
	return allIf(strings.ContainsFunc(match, unicode.IsDigit) && strings.ContainsFunc(match, unicode.IsLetter), match)
}

// remarks are the words that people say of a password, as in "my password is wrong". Any other may be the password.
var remarks = strings.Fields(`accepted about already also always being blank blocked broken changed compromised correct
	empty expired expiring exposed failing fine forgotten from going gone have here incorrect inside invalid just leaked
	locked long lost missing needed never null okay only refused rejected required reset revoked right saved sent short
	showing still stolen stored strong that there this undefined unknown used valid very visible weak what when where
	working wrong`)

func unlessRemark(match string) int {
	return allIf(!slices.Contains(remarks, strings.ToLower(strings.TrimRight(match, ".,;!?"))), match)
}

// ifRandom tells a key from a long name by how often letters and digits take turns. A UUID is masked too.
func ifRandom(match string) int {
	turns := 0
	for i := 1; i < len(match); i++ {
		if unicode.IsDigit(rune(match[i])) != unicode.IsDigit(rune(match[i-1])) {
			turns++
		}
	}
	return allIf(turns >= 5, match)
}

func ifAddress(match string) int {
	_, err := netip.ParseAddr(match)
	return allIf(err == nil && strings.ContainsAny(match, "0123456789"), match)
}

func isGap(r rune) bool { return r == '-' || r == '.' || unicode.IsSpace(r) }

// longestValid finds where a number with a checksum ends, since the words or numbers after it may have matched too.
func longestValid(match string, valid func(compact string) bool) int {
	for end := len(match); end > 0; end = strings.LastIndexFunc(match[:end], isGap) {
		if valid(strings.Join(strings.FieldsFunc(match[:end], isGap), "")) {
			return end
		}
	}
	return 0
}

func ibanLength(match string) int {
	return longestValid(match, func(iban string) bool {
		if len(iban) < 15 {
			return false
		}
		rest := 0
		for _, r := range strings.ToUpper(iban[4:] + iban[:4]) {
			if r >= 'A' {
				rest = (rest*100 + int(r-'A') + 10) % 97
			} else {
				rest = (rest*10 + int(r-'0')) % 97
			}
		}
		return rest == 1
	})
}

// ifHoldsCard takes a whole run of numbers if a card's starts anywhere in it, since its neighbours may be its codes.
func ifHoldsCard(match string) int {
	groups := strings.FieldsFunc(match, isGap)
	for i := range groups {
		if longestValid(strings.Join(groups[i:], " "), isCard) > 0 {
			return len(match)
		}
	}
	return 0
}

// isCard uses Luhn's checksum.
func isCard(digits string) bool {
	sum := 0
	for i := range len(digits) {
		digit := int(digits[len(digits)-1-i]-'0') * (1 + i%2)
		sum += digit/10 + digit%10
	}
	return len(digits) >= 13 && len(digits) <= 19 && sum%10 == 0
}
