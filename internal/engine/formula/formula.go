// Package formula keeps text in a CSV file from being run as a formula by a spreadsheet.
package formula

import "strings"

// Guard puts an apostrophe before text that starts with =, +, -, @, a tab or a carriage return.
// Text that looks guarded already gets another, so that [Unguard] can undo every guard.
func Guard(text string) string {
	if risky(text) {
		return "'" + text
	}
	return text
}

// Unguard returns the text that [Guard] was given.
func Unguard(cell string) string {
	if risky(cell) {
		return strings.TrimPrefix(cell, "'")
	}
	return cell
}

func risky(text string) bool {
	text = strings.TrimLeft(text, "'")
	return text != "" && strings.IndexByte("=+-@\t\r", text[0]) >= 0
}
