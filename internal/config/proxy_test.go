package config

import "testing"

func TestTheDefaultErrorPatternKnowsAnErrorFromAResult(t *testing.T) {
	for _, failure := range []string{
		"Error: card processor declined",
		"error executing tool refund",
		`"Error: Exception while invoking function."`,
		"ValueError('no such order')\n Please fix your mistakes.",
		"stripe.error.CardError: declined",
		"Tool 'refund' failed after 1 attempt with BankError: no answer. Please try again.",
		"Tool 'refund' timed out after 5 seconds.",
		"An error occurred while running the tool. Please try again. Error: timeout",
		"No such order.\n\nFix the errors and try again.",
		"Traceback (most recent call last):",
		`{"error": "declined"}`,
		`{"id": 7, "error": {"code": 402}}`,
		`{"isError": true, "content": []}`,
		`{"success": false}`,
		`{"status": "error"}`,
		`{"status":"failed"}`,
		`{'error': 'declined'}`,
		`{'id': 7, 'ok': False}`,
	} {
		if !defaultErrorPattern.MatchString(failure) {
			t.Errorf("%q is taken for a result", failure)
		}
	}
	for _, result := range []string{
		"", "Refunded.", "Errors: none", "Closed the ticket about Error: 500",
		`{"error": null}`, `{"error": ""}`, `{"error": false, "ok": true}`, `{"ticket": {"error": "E17"}}`,
		`{'error': None}`, `{'error': ''}`,
	} {
		if defaultErrorPattern.MatchString(result) {
			t.Errorf("%q is taken for an error", result)
		}
	}
}
