package approval

// A Notice tells an application that a proposal has changed. It is the body of a webhook, and an item of a [Feed]. It
// permits nothing, and has no arguments or result: read the proposal, or claim it.
type Notice struct {
	// Type is "proposal." followed by pending, revised, escalated, approved, ended or unknown. A webhook also gets
	// expiring.
	Type string `json:"type"`
	// Timestamp is the time of the change, in RFC 3339.
	Timestamp string     `json:"timestamp"`
	Data      NoticeData `json:"data"`
}

// NoticeData is a proposal as it stood after the change.
type NoticeData struct {
	ID       string `json:"id"`
	Action   string `json:"action"`
	State    State  `json:"state"`
	Revision int    `json:"revision"`
	Digest   string `json:"digest"`
	Proposer string `json:"proposer"`
	Scope    string `json:"scope"`
	URL      string `json:"url"`
	// Seq is the change's place in the log.
	Seq int64 `json:"seq"`
}

// A Feed is the next notices, in the order of the log.
type Feed struct {
	Items []Notice `json:"items"`
	// Next is what to pass as after, to go on with none missed and none repeated.
	Next int64 `json:"next"`
}

// FromNow starts a feed at the present, if it is passed as after. Zero starts it at the beginning.
const FromNow int64 = -1
