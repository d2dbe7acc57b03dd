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
	chatpkg "github.com/visto/visto/internal/chat"
	"github.com/visto/visto/internal/mandapi"
	"github.com/visto/visto/internal/visible"
)

const noKey = `MANDAPI_API_KEY is not set. Set it to your MandAPI key:

  export MANDAPI_API_KEY=your-key

To see Visto work without a key, run: visto demo`

func (a *app) chatCommand() *cobra.Command {
	var timeout time.Duration
	command := &cobra.Command{
		Use:   "chat [MESSAGE]",
		Short: "Talk to a support assistant on MandAPI, and decide on what it proposes",
		Long: `Answers one customer message or, without one, holds a conversation. The listed
actions are the model's tools, and each call waits for your decision. With
--server it is proposed to that service, and waits for the decision there.

It reads MANDAPI_API_KEY, and also MANDAPI_BASE_URL and MANDAPI_MODEL if set.`,
		Example: `  visto chat "My order has not arrived. Can you draft a reply for request R-17?"`,
		Args:    takes(0, math.MaxInt),
		RunE:    does(func(ctx context.Context, args []string) error { return a.chat(ctx, args, timeout) }),
	}
	command.Flags().DurationVar(&timeout, "timeout", mandapi.DefaultTimeout, "how long to wait for each reply of the model")
	return command
}

func (a *app) chat(ctx context.Context, words []string, timeout time.Duration) (err error) {
	message := strings.TrimSpace(strings.Join(words, " "))
	switch {
	case len(words) > 0 && message == "":
		return misuse("the message is empty")
	case timeout <= 0:
		return misuse("--timeout must be more than zero")
	case strings.TrimSpace(a.env.providerKey) == "":
		return errors.New(noKey)
	}
	model, err := mandapi.New(mandapi.Options{
		Key: a.env.providerKey, BaseURL: a.env.providerURL, Model: a.env.model, Timeout: timeout,
	})
	if err != nil {
		return err
	}
	open := a.localChatGate
	if a.givenServer() != "" {
		open = a.remoteChatGate
	}
	gate, err := open(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, gate.close()) }()

	c := &chat{app: a, gate: gate}
	c.conversation = chatpkg.New(model, gate.actions, c.settle, a.secretSet())
	if message != "" {
		return c.answer(ctx, message)
	}
	return c.converse(ctx)
}

type chat struct {
	*app
	gate         chatGate
	conversation *chatpkg.Conversation
	ranThisTurn  bool
}

func (c *chat) settle(ctx context.Context, request approval.Request) (string, error) {
	p, err := c.gate.settle(ctx, request)
	c.ranThisTurn = c.ranThisTurn || p.Result != nil
	return p.Message, err
}

func (c *chat) answer(ctx context.Context, message string) error {
	c.ranThisTurn = false
	answer, err := c.conversation.Answer(ctx, message)
	if answer != "" {
		_, printErr := fmt.Fprintln(c.stdout, strings.TrimSuffix(visible.Prose(strings.ReplaceAll(answer, "\r\n", "\n")), "\n"))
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

// converse goes on after a turn that failed, and reports that at the end.
func (c *chat) converse(ctx context.Context) (failed error) {
	var prompt string
	if c.interactive {
		c.tell("chat.intro")
		prompt = "\n" + c.words().Say("chat.prompt")
	}
	for {
		message, err := c.input.Message(ctx, prompt)
		if errors.Is(err, io.EOF) || ctx.Err() != nil {
			return failed
		} else if err != nil {
			return err
		}
		if message == "" {
			continue
		}
		if err := c.answer(ctx, message); errors.Is(err, errReported) {
			failed = err
		} else if err != nil {
			return err
		}
	}
}
