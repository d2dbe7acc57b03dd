package approval

import (
	"encoding/json"
	"fmt"
	"time"
)

// Kind tells people from programs.
type Kind string

// The kinds.
const (
	KindPerson Kind = "person"
	KindAgent  Kind = "agent"
)

// A Principal is a caller whom the application has authenticated. Never build
// one from anything that a model or a customer wrote.
type Principal struct {
	Kind Kind `json:"kind"`
	// Name must be stable and unique, as a user id is.
	Name string `json:"name"`
	// Method says how the caller was authenticated, for the record.
	Method string   `json:"method,omitempty"`
	Groups []string `json:"groups,omitempty"`
	// Admin lets a person see and cancel every proposal. It gives no right to decide.
	Admin bool `json:"admin,omitzero"`
	// Auditor lets a person see every proposal and the reports, and gives no other right. An auditor who has no group
	// and is no administrator can neither propose nor decide, not even where any person may.
	Auditor bool `json:"auditor,omitzero"`
	// Actions, if any, are the only ones that the caller may propose.
	Actions []string `json:"actions,omitempty"`
}

// Person is a signed-in person, who may decide for the given groups.
func Person(name string, groups ...string) Principal {
	return Principal{Kind: KindPerson, Name: name, Method: "application", Groups: groups}
}

// Agent is a program, which may propose and can never decide.
func Agent(name string) Principal {
	return Principal{Kind: KindAgent, Name: name, Method: "application"}
}

// The limits on what a caller may send, in bytes. A later release may raise them.
const (
	MaxArguments = 256 << 10
	MaxComment   = 4 << 10 // a reason or a comment
	MaxLabel     = 255     // a scope, a batch, an idempotency key or a principal's name
	MaxFacts     = 64 << 10
	MaxContext   = 64 << 10 // as JSON
	MaxOutput    = 1 << 20  // a longer output is cut, not refused
)

// A Request asks for an action to be run.
type Request struct {
	Action    string          `json:"action"`
	Arguments json.RawMessage `json:"arguments"`
	// Scope names the customer, ticket or conversation. Repeats are
	// recognised only within one scope.
	Scope  string `json:"scope,omitempty"`
	Reason string `json:"reason,omitempty"`
	// IdempotencyKey makes a retry give the same proposal, even once that has
	// ended. Do not use a model's tool call id, since providers reuse them.
	// Over HTTP the key is a header, so it is not in the JSON form.
	IdempotencyKey string `json:"-"`
	// Context is what the approver reads to judge the request.
	Context *Context `json:"context,omitempty"`
	// Batch is a label for requests that belong together, such as the calls of one reply.
	Batch string `json:"batch,omitempty"`
}

// A Context is what surrounds a request. Like the reason, it is the proposer's own word, which nothing has checked. It
// is outside the digest and never a decision. Secrets in it are masked.
type Context struct {
	// Messages are the last of the conversation, oldest first.
	Messages []ContextMessage `json:"messages,omitempty"`
	Links    []ContextLink    `json:"links,omitempty"`
}

// A ContextMessage has the role "user", "assistant" or "tool".
type ContextMessage struct {
	Role string `json:"role"`
	Text string `json:"text"`
}

// A ContextLink leads to an https or http page, such as the ticket.
type ContextLink struct {
	Title string `json:"title"`
	URL   string `json:"url"`
}

// An Answer is a verdict on the revision that a person was shown.
type Answer struct {
	Verdict Verdict `json:"decision"`
	Digest  string  `json:"digest"`
	Comment string  `json:"comment,omitempty"`
	// Assertion counts only if its passkey is enrolled with the service.
	Assertion *Assertion `json:"-"`
	// Chat says that the answer is the press of a button in a chat app. It counts only where [Policy.Chat] allows that.
	Chat bool `json:"-"`
}

// A Claim is the one permission to run an approved proposal. Run these
// arguments, since an approver may have edited those that were proposed.
type Claim struct {
	Token     string          `json:"claim_token"`
	Action    string          `json:"action"`
	Arguments json.RawMessage `json:"arguments"`
	Digest    string          `json:"digest"`
}

// A Report gives the result of a claimed proposal.
type Report struct {
	ClaimToken string `json:"claim_token"`
	// State is Succeeded, or Failed if the action certainly had no effect.
	// When in doubt it is Unknown, and the output helps the person who checks.
	State  State           `json:"state"`
	Output json.RawMessage `json:"output,omitempty"`
}

// A Cancellation selects one proposer's proposals, to cancel those of them that have not started.
type Cancellation struct {
	Proposer string `json:"proposer"`
	// Action and Scope, if set, narrow the selection.
	Action  string `json:"action,omitempty"`
	Scope   string `json:"scope,omitempty"`
	Comment string `json:"comment,omitempty"`
}

// A Filter narrows a listing. Empty fields match everything.
type Filter struct {
	State  State
	Action string
	Scope  string
	Batch  string
	// Proposer is the name of an agent or a person.
	Proposer string
	// From and To keep the proposals that were made at From or later, and before To.
	From, To time.Time
	// Search has words that must all occur in the action, the schema's titles, the proposer, scope, reason or
	// arguments, or the approvers' names, whatever their case and accents. A whole id matches too.
	Search string
	// ForMe keeps the proposals of which the caller is an approver. It leaves out those that the caller has approved
	// and that still wait for others.
	ForMe       bool
	NewestFirst bool
	Limit       int    // 50 if zero; at most 500
	Cursor      string // the NextCursor of the page before
}

// A Page is part of a listing, oldest first unless the filter says otherwise. A page of large proposals has fewer
// items than the limit, so only an empty NextCursor means that the listing has ended.
type Page struct {
	Items      []Proposal `json:"items"`
	Total      int        `json:"total"` // on all pages
	NextCursor string     `json:"next_cursor,omitempty"`
}

// Code is the kind of an [Error]. Test for one with errors.Is:
//
//	errors.Is(err, approval.ErrStaleDigest)
type Code string

// The codes.
const (
	ErrInvalidRequest      Code = "invalid_request"
	ErrUnauthenticated     Code = "unauthenticated"
	ErrForbidden           Code = "forbidden"
	ErrNotFound            Code = "not_found" // or not the caller's to see
	ErrStaleDigest         Code = "stale_digest"
	ErrWrongState          Code = "wrong_state"
	ErrIdempotencyConflict Code = "idempotency_conflict"
	ErrTooLarge            Code = "too_large"
	ErrUnknownAction       Code = "unknown_action"
	ErrInvalidArguments    Code = "invalid_arguments"
	ErrSecretInProposal    Code = "secret_in_proposal"
	ErrDeniedByRule        Code = "denied_by_rule"
	ErrTooManyRequests     Code = "too_many_requests"
	ErrUnavailable         Code = "unavailable" // a change may or may not have been stored
)

func (c Code) Error() string { return string(c) }

// Errorf returns an [Error] with this code.
func (c Code) Errorf(format string, args ...any) *Error {
	return &Error{Code: c, Detail: fmt.Sprintf(format, args...)}
}

// An Error says why a request was not carried out.
type Error struct {
	Code Code `json:"code"`
	// Detail says what to do. It holds no secret, so it can go to a model.
	Detail string `json:"detail"`
	// State is the proposal's present state, with ErrWrongState.
	State State `json:"state,omitempty"`
}

func (e *Error) Error() string { return e.Detail }

// Unwrap returns the code.
func (e *Error) Unwrap() error { return e.Code }
