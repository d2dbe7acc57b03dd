package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/client"
	"github.com/visto/visto/internal/chat"
	"github.com/visto/visto/internal/mandapi"
	"github.com/visto/visto/internal/terminal"
	"github.com/visto/visto/internal/toolcall"
	"github.com/visto/visto/internal/visible"
)

const noKey = `MANDAPI_API_KEY is not set. Set it to your MandAPI key:

  export MANDAPI_API_KEY=your-key

To see Visto work without a key, run: visto demo`

type chatFlags struct {
	timeout time.Duration
	calls   string
}

func (a *app) chatCommand() *cobra.Command {
	var flags chatFlags
	command := &cobra.Command{
		Use:   "chat [MESSAGE]",
		Short: "Talk to a support assistant on MandAPI, and decide on what it proposes",
		Long: `Answers one customer message or, without one, holds a conversation. The listed
actions are the model's tools, and each call waits for your decision. With
--server it is proposed to that service, and waits for the decision there.

It reads MANDAPI_API_KEY, and also MANDAPI_BASE_URL and MANDAPI_MODEL if set.`,
		Example: `  visto chat "My order has not arrived. Can you draft a reply for request R-17?"`,
		Args:    takes(0, math.MaxInt),
		RunE:    does(func(ctx context.Context, args []string) error { return a.chat(ctx, args, flags) }),
	}
	command.Flags().DurationVar(&flags.timeout, "timeout", mandapi.DefaultTimeout,
		"how long to wait for each reply of the model")
	command.Flags().StringVar(&flags.calls, "calls", "tools",
		"the `form` of the model's proposals: tools, or json for a model without tool calling")
	return command
}

func (a *app) chat(ctx context.Context, args []string, flags chatFlags) (err error) {
	message := strings.TrimSpace(strings.Join(args, " "))
	switch {
	case len(args) > 0 && message == "":
		return usageError("the message is empty")
	case flags.timeout <= 0:
		return usageError("--timeout must be more than zero")
	case flags.calls != "tools" && flags.calls != "json":
		return usageError("--calls must be tools or json")
	case strings.TrimSpace(a.env.providerKey) == "":
		return errors.New(noKey)
	}
	model, err := mandapi.New(mandapi.Options{
		Key:     a.env.providerKey,
		BaseURL: a.env.providerURL,
		Model:   a.env.model,
		Timeout: flags.timeout,
	})
	if err != nil {
		return err
	}
	var gate chatGate
	if a.givenServer() == "" {
		gate, err = a.localChatGate(ctx)
	} else {
		gate, err = a.remoteChatGate(ctx)
	}
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, gate.close()) }()

	session := &chatSession{app: a, gate: gate}
	newConversation := chat.New
	if flags.calls == "json" {
		newConversation = chat.NewInJSON
	}
	session.conversation = newConversation(model, gate.actions, session.call, a.secretSet())
	if message != "" {
		return session.answer(ctx, message)
	}
	return session.converse(ctx)
}

// A chatSession is one conversation at the terminal.
type chatSession struct {
	*app
	gate         chatGate
	conversation *chat.Conversation
	ranThisTurn  bool
}

// call takes one of the model's calls to its end, and returns what the model is told.
func (c *chatSession) call(ctx context.Context, request approval.Request) (string, error) {
	p, err := c.gate.proposeAndWait(ctx, request)
	if p.Result != nil {
		c.ranThisTurn = true
	}
	return p.Message, err
}

// answer prints the model's answer to one message, or as much of it as there is.
func (c *chatSession) answer(ctx context.Context, message string) error {
	c.ranThisTurn = false
	answer, err := c.conversation.Answer(ctx, message)
	if answer != "" {
		shown := visible.Prose(strings.ReplaceAll(answer, "\r\n", "\n"))
		_, printErr := fmt.Fprintln(c.stdout, strings.TrimSuffix(shown, "\n"))
		if err == nil {
			return printErr
		}
	}
	c.report(err)
	if c.ranThisTurn {
		c.tell("chat.results_stand")
	}
	return errReported
}

// converse goes on after a turn that failed, and fails at the end.
func (c *chatSession) converse(ctx context.Context) error {
	var prompt string
	if c.interactive {
		c.tell("chat.intro")
		prompt = "\n" + c.words().Say("chat.prompt")
	}
	var failedTurn error
	for {
		message, err := c.input.Message(ctx, prompt)
		if errors.Is(err, io.EOF) || ctx.Err() != nil {
			return failedTurn
		}
		if err != nil {
			return err
		}
		if message == "" {
			continue
		}
		err = c.answer(ctx, message)
		if errors.Is(err, errReported) {
			failedTurn = err
		} else if err != nil {
			return err
		}
	}
}

// A chatGate is where the assistant's calls go. It never offers a claim action, since nobody here would run it.
type chatGate struct {
	actions        []approval.Action
	proposeAndWait func(context.Context, approval.Request) (approval.Proposal, error)
	close          func() error
}

// localChatGate has the person at this terminal decide.
func (a *app) localChatGate(ctx context.Context) (chatGate, error) {
	loaded, err := a.loadConfig()
	if err != nil {
		return chatGate{}, err
	}
	guest, err := a.openGuest(ctx, loaded)
	if err != nil {
		return chatGate{}, err
	}
	approver := localApprover{app: a, gate: guest.Gate, agent: localAgent("visto-chat"), ask: a.askPhrase}
	return chatGate{
		actions:        guest.Gate.Actions(approver.agent),
		proposeAndWait: approver.proposeAndWait,
		close:          guest.Close,
	}, nil
}

// remoteChatGate proposes to a service, and waits for the decision there.
func (a *app) remoteChatGate(ctx context.Context) (chatGate, error) {
	api, err := a.connect()
	if err != nil {
		return chatGate{}, err
	}
	me, err := api.Me(ctx)
	if err != nil {
		return chatGate{}, err
	}
	if me.Kind != approval.KindAgent {
		return chatGate{}, fmt.Errorf("the model would propose in the name of %s: "+
			"set VISTO_TOKEN to an agent's token, from `visto agent add`", me.Name)
	}
	listed, err := api.Actions(ctx)
	if err != nil {
		return chatGate{}, err
	}
	agent := remoteAgent{app: a, api: api, claimable: map[string]bool{}}
	var offered []approval.Action
	for _, action := range listed {
		if action.Claimable {
			agent.claimable[action.Name] = true
		} else {
			offered = append(offered, action)
		}
	}
	return chatGate{actions: offered, proposeAndWait: agent.proposeAndWait, close: func() error { return nil }}, nil
}

// A remoteAgent proposes the assistant's calls to a service.
type remoteAgent struct {
	*app
	api       *client.Client
	claimable map[string]bool
}

func (r remoteAgent) proposeAndWait(ctx context.Context, request approval.Request) (approval.Proposal, error) {
	if r.claimable[request.Action] {
		return approval.Proposal{}, approval.ErrUnknownAction.Errorf("%s is not one of your tools", request.Action)
	}
	// The service may not know the secrets of this process, such as its key.
	secrets := r.secretSet()
	if secrets.In(request.Action) || secrets.In(string(request.Arguments)) {
		refusal := approval.ErrSecretInProposal.Errorf("there is a credential in the call: leave it out")
		return approval.Proposal{}, refusal
	}
	p, err := r.api.Propose(ctx, request)
	if err != nil {
		return p, err
	}
	if p.State == approval.Pending {
		r.tell("chat.waiting", "Action", visible.Line(p.Action), "Where", "visto approve "+visible.Line(p.ID))
	}
	p, err = toolcall.Await(ctx, p, toolcall.AwaitOptions{Wait: r.api.Wait})
	if ctx.Err() != nil {
		// An approval must not act for a conversation that is over.
		_, cancelErr := r.api.Cancel(context.WithoutCancel(ctx), p.ID, "the conversation was interrupted")
		if cancelErr != nil {
			return p, errors.Join(ctx.Err(), fmt.Errorf("proposal %s could not be canceled: %w", p.ID, cancelErr))
		}
	}
	if err != nil {
		return p, err
	}
	return p, terminal.Outcome(r.stderr, r.words(), p)
}
