package telegram

import (
	"context"
	"encoding/json"
	"slices"
	"strconv"
	"time"

	"github.com/visto/visto/internal/chatapp"
	"github.com/visto/visto/internal/identity"
	"github.com/visto/visto/internal/lifecycle"
)

const (
	// pollTime is how long Telegram holds a request while there are no updates.
	pollTime      = 25 * time.Second
	updatesAtOnce = 50
	// shortestPoll keeps a server that does not hold requests from being asked in a tight loop.
	shortestPoll = 200 * time.Millisecond
	// confirmTimeout bounds how long a shutdown waits for Telegram.
	confirmTimeout = 2 * time.Second
)

type user struct {
	ID        int64  `json:"id"`
	IsBot     bool   `json:"is_bot"`
	FirstName string `json:"first_name"`
	Username  string `json:"username"`
	Language  string `json:"language_code"`
}

type message struct {
	From user `json:"from"`
	Chat struct {
		ID   int64  `json:"id"`
		Type string `json:"type"`
	} `json:"chat"`
	Text string `json:"text"`
}

type update struct {
	ID      int64    `json:"update_id"`
	Message *message `json:"message"`
	Press   *struct {
		ID      string  `json:"id"`
		From    user    `json:"from"`
		Message message `json:"message"`
		Data    string  `json:"data"`
	} `json:"callback_query"`
}

// parseUpdate reports false for an update that is of no use. That still has its ID, so that it can be confirmed.
func parseUpdate(raw json.RawMessage) (update, chatapp.Event, bool) {
	var u update
	if err := json.Unmarshal(raw, &u); err != nil {
		return u, chatapp.Event{}, false
	}
	switch {
	case u.Press != nil:
		// The message's own sender is the bot. Only the press's says who pressed.
		event := newEvent(u.Press.From, u.Press.Message)
		event.IsPress = true
		event.Handle = u.Press.Data
		return u, event, u.Press.From.ID > 0 && !u.Press.From.IsBot
	case u.Message != nil:
		event := newEvent(u.Message.From, *u.Message)
		event.Text = u.Message.Text
		return u, event, u.Message.From.ID > 0
	default:
		return u, chatapp.Event{}, false
	}
}

func newEvent(from user, in message) chatapp.Event {
	name := from.FirstName
	if from.Username != "" {
		name = "@" + from.Username
	}
	id := strconv.FormatInt(from.ID, 10)
	return chatapp.Event{
		User:     identity.ChatUser{Service: lifecycle.MethodTelegram, ID: id, Name: name},
		Chat:     strconv.FormatInt(in.Chat.ID, 10),
		Language: from.Language,
		Private:  in.Chat.Type == "private" && in.Chat.ID == from.ID && !from.IsBot,
	}
}

// Listen polls for updates. Telegram keeps each one until a later poll asks for a higher offset, and that happens only
// after it was handled. So no offset needs storing: after a crash, the next poller gets the update again.
func (c *Client) Listen(ctx context.Context, handle chatapp.Handler) error {
	var offset int64
	for {
		nextPoll := time.After(shortestPoll)
		updates, err := c.poll(ctx, offset, pollTime)
		if err != nil {
			return err
		}
		// An old offset is not kept, because after a quiet week Telegram numbers its updates afresh.
		offset = 0
		// If the poll that confirms a batch is lost, the batch comes again. Nobody is then answered twice, and a
		// press that was refused does not get a second chance.
		repeated := c.lastBatch
		c.lastBatch = nil
		for _, raw := range updates {
			if ctx.Err() != nil {
				break
			}
			u, event, isUseful := parseUpdate(raw)
			if isUseful && !slices.Contains(repeated, u.ID) {
				c.answer(ctx, u, event, handle(ctx, event))
			}
			c.lastBatch = append(c.lastBatch, u.ID)
			offset = max(offset, u.ID+1)
		}
		if ctx.Err() != nil {
			c.confirm(ctx, offset)
			return ctx.Err()
		}
		if len(updates) == 0 {
			<-nextPoll
		}
	}
}

// confirm takes the place of the next poll when the listening ends. Without it, the next poller would get the updates
// that were just handled, and answer them again. If it fails, that happens as it does after a crash.
func (c *Client) confirm(ctx context.Context, offset int64) {
	if offset == 0 {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), confirmTimeout)
	defer cancel()
	_, _ = c.poll(ctx, offset, 0) // The later updates that this returns stay unconfirmed.
}

func (c *Client) poll(ctx context.Context, offset int64, wait time.Duration) ([]json.RawMessage, error) {
	ctx, cancel := context.WithTimeout(ctx, wait+callTimeout)
	defer cancel()
	request := map[string]any{
		"offset":          offset,
		"limit":           updatesAtOnce,
		"timeout":         int(wait.Seconds()),
		"allowed_updates": []string{"message", "callback_query"},
	}
	var updates []json.RawMessage
	if err := c.call(ctx, "getUpdates", request, &updates); err != nil {
		return nil, err
	}
	return updates, nil
}

// answer tells the user what came of an event. A failure is ignored: what was done is stored, and the card shows it.
func (c *Client) answer(ctx context.Context, u update, event chatapp.Event, text string) {
	if text == "" {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), callTimeout)
	defer cancel()
	chat := event.Chat
	if event.IsPress {
		request := map[string]any{"callback_query_id": u.Press.ID, "text": text, "show_alert": true}
		if err := c.call(ctx, "answerCallbackQuery", request, nil); err == nil {
			return
		}
		// A press can be answered only for a short while, so one that waited out a restart gets a message instead.
		chat = event.User.ID
	}
	_, _ = c.Post(ctx, chat, chatapp.Message{Footer: text})
}
