package mcp

import (
	"context"
	"errors"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/exactjson"
	"github.com/visto/visto/internal/lifecycle"
)

const (
	progressEvery = 5 * time.Second
	// An outcome that was not delivered answers a repeat of its call for this long.
	// What ran unasked is often a read, whose result soon goes stale.
	keepApproved = 7 * 24 * time.Hour
	keepUnasked  = 10 * time.Minute
)

func (v *visit) call(ctx context.Context, call *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	request := approval.Request{Action: call.Params.Name, Arguments: call.Params.Arguments, Scope: v.scope}
	if len(request.Arguments) == 0 || string(request.Arguments) == "null" {
		request.Arguments = []byte("{}")
	}
	p, err := v.undelivered(ctx, request)
	if err == nil && p.ID == "" {
		if p, err = v.Calls.Gate.Propose(ctx, v.agent, request); err == nil && p.State.Open() {
			err = v.owe(ctx, p, request.Arguments)
		}
	}
	if err != nil {
		return v.failure(err), nil
	}
	return v.hold(ctx, call, p.ID), nil
}

func (v *visit) wait(ctx context.Context, call *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	var asked struct {
		ID string `json:"id"`
	}
	if err := exactjson.Unmarshal(call.Params.Arguments, &asked); err != nil {
		return v.failure(approval.ErrInvalidArguments.Errorf(`%s takes only an "id": %v`, WaitTool, err)), nil
	}
	p, err := v.Calls.Gate.Get(ctx, v.agent, asked.ID)
	if err == nil && (p.Scope != v.scope || p.Claimable) {
		err = lifecycle.ErrNotFound()
	}
	if err != nil {
		return v.failure(err), nil
	}
	return v.hold(ctx, call, p.ID), nil
}

func (v *visit) memoKey(action string, arguments []byte) []string {
	canonical, _ := exactjson.Canonical(arguments) // what is not JSON matches nothing, and is refused when proposed
	return []string{"undelivered", v.agent.Name, v.scope, action, string(canonical)}
}

// owe notes that a call with these arguments is owed the proposal's outcome.
// A crash before it leaves a repeat to the gate's own rules.
func (v *visit) owe(ctx context.Context, p approval.Proposal, arguments []byte) error {
	lifetime := keepApproved
	if p.Quorum == 0 {
		lifetime = keepUnasked
	}
	_, err := v.Calls.Memos.Remember(context.WithoutCancel(ctx), p.ID, lifetime, v.memoKey(p.Action, arguments)...)
	return err
}

// undelivered returns the zero Proposal unless an earlier, identical call is still owed its outcome.
func (v *visit) undelivered(ctx context.Context, request approval.Request) (approval.Proposal, error) {
	id, err := v.Calls.Memos.Recall(ctx, v.memoKey(request.Action, request.Arguments)...)
	if id == "" {
		return approval.Proposal{}, err
	}
	p, err := v.Calls.Gate.Get(ctx, v.agent, id)
	if err == nil && (p.State == approval.Expired || p.State == approval.Canceled) { // nobody said no, so it may be asked again
		return approval.Proposal{}, v.Calls.Memos.Forget(ctx, id)
	}
	return p, err
}

func (v *visit) hold(ctx context.Context, call *mcp.CallToolRequest, id string) *mcp.CallToolResult {
	holding, cancel := context.WithTimeout(v.attending, v.Calls.Hold)
	defer cancel()
	defer context.AfterFunc(v.Calls.Stopping, cancel)()
	defer context.AfterFunc(ctx, cancel)()

	p, err := v.Calls.Gate.Get(ctx, v.agent, id)
	for step := 1; err == nil && !p.Ready() && holding.Err() == nil; step++ {
		if token := call.Params.GetProgressToken(); token != nil {
			_ = call.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ // a client that has gone ends the hold
				ProgressToken: token, Progress: float64(step), Message: string(p.State) + ": " + p.URL,
			})
		}
		stretch, stop := context.WithTimeout(holding, progressEvery)
		if p, err = v.Calls.Gate.Wait(stretch, v.agent, id); p.ID != "" {
			err = nil
		}
		stop()
	}
	if err == nil {
		_, err = v.Caller(v.request) // the agent may have lost its right while it waited
	}
	switch {
	case err != nil:
		return v.failure(err)
	case p.State.Open():
		err = v.owe(ctx, p, p.Arguments) // which the answer quotes, if they were edited
	case errors.Join(ctx.Err(), v.attending.Err()) == nil:
		err = v.Calls.Memos.Forget(ctx, p.ID)
	}
	if err != nil {
		_ = v.refusal(err) // which logs it; the answer stands
	}
	return resultOf(p)
}
