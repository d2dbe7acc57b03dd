// Package runerror has the words of the errors that Visto itself gives a run. A result stores its error as text, and
// package present knows it by these words in order to translate it, so a released wording never changes.
package runerror

// Each of these is a whole error.
const (
	NoResultInTime = "no result arrived in time"
	Restored       = "the database was restored from a backup made while it was running"
	ToolChanged    = "the MCP server has changed this tool's schema: restart Visto to adopt it"
	ToolAsked      = "the MCP server asked a question, which Visto does not answer"
	ToolFailed     = "the tool reported an error"
)

// Each of these is followed by a colon and the cause.
const (
	TargetUnreachable = "the target could not be reached"
	TargetSilent      = "the target was reached and gave no answer"
	ServerUnusable    = "the MCP server could not be used"
	ServerSilent      = "the MCP server gave no result"
	Panicked          = "the action panicked"
)

// TargetAnswered is followed by the HTTP status.
const TargetAnswered = "the target answered"
