package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/client"
	"github.com/visto/visto/internal/service"
	"github.com/visto/visto/internal/terminal"
	"github.com/visto/visto/internal/visible"
)

// A chatGate is where the assistant's calls go. It never offers a claim
// action, since nobody here would run it.
type chatGate struct {
	actions []approval.Action
	settle  func(context.Context, approval.Request) (approval.Proposal, error)
	close   func() error
}

func (a *app) localChatGate(ctx context.Context) (chatGate, error) {
	loaded, err := a.loadConfig()
	if err != nil {
		return chatGate{}, err
	}
	options, err := a.serviceOptions(loaded)
	if err != nil {
		return chatGate{}, err
	}
	guest, err := service.OpenGuest(ctx, options)
	if err != nil {
		return chatGate{}, err
	}
	agent := localAgent("visto-chat")
	return chatGate{guest.Gate.Actions(agent), desk{a, guest.Gate, agent, a.askPhrase}.settle, guest.Close}, nil
}

func (a *app) remoteChatGate(ctx context.Context) (chatGate, error) {
	service, err := a.connect()
	if err != nil {
		return chatGate{}, err
	}
	if me, err := service.Me(ctx); err != nil {
		return chatGate{}, err
	} else if me.Kind != approval.KindAgent {
		return chatGate{}, fmt.Errorf("the model would propose in the name of %s: set VISTO_TOKEN to an agent's token, from `visto agent add`", me.Name)
	}
	listed, err := service.Actions(ctx)
	offered := slices.DeleteFunc(slices.Clone(listed), func(action approval.Action) bool { return action.Claimable })
	settle := func(ctx context.Context, request approval.Request) (approval.Proposal, error) {
		if slices.ContainsFunc(listed, func(action approval.Action) bool { return action.Name == request.Action && action.Claimable }) {
			return approval.Proposal{}, approval.ErrUnknownAction.Errorf("%s is not one of your tools", request.Action)
		}
		if secrets := a.secretSet(); secrets.In(request.Action) || secrets.In(string(request.Arguments)) { // the service may not know this one
			return approval.Proposal{}, approval.ErrSecretInProposal.Errorf("there is a credential in the call: leave it out")
		}
		return a.settleRemotely(ctx, service, request)
	}
	return chatGate{offered, settle, func() error { return nil }}, err
}

func (a *app) settleRemotely(ctx context.Context, service *client.Client, request approval.Request) (approval.Proposal, error) {
	p, err := service.Propose(ctx, request)
	if err != nil {
		return p, err
	}
	if p.State == approval.Pending {
		a.tell("chat.waiting", "Action", visible.Line(p.Action), "Where", "visto approve "+visible.Line(p.ID))
	}
	ended, err := service.Wait(ctx, p.ID)
	if ctx.Err() != nil { // an approval must not act for a conversation that is over
		if _, err := service.Cancel(context.WithoutCancel(ctx), p.ID, "the conversation was interrupted"); err != nil {
			return p, errors.Join(ctx.Err(), fmt.Errorf("proposal %s could not be canceled: %w", p.ID, err))
		}
	}
	if err == nil {
		err = terminal.Outcome(a.stderr, a.words(), ended)
	}
	return ended, err
}
