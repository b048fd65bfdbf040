// Package drill breaks every backend of every workflow, and judges what happened by what each
// backend really received. It also drills any other program, by the same ledger.
package drill
