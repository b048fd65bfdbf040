package main

import "regexp"

var nonDigit = regexp.MustCompile(`\D`)

// mask hides all of each phone number but its last digits, and all of one so short that they would give it away.
func mask(in table) (table, error) {
	const shown = 4
	for i, row := range in.Rows {
		in.Rows[i].Phone = "****"
		if digits := nonDigit.ReplaceAllString(row.Phone, ""); len(digits) >= 2*shown {
			in.Rows[i].Phone += digits[len(digits)-shown:]
		}
	}
	return in, nil
}
