package telegram

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"testing"

	"github.com/visto/visto/internal/chatapp"
	"github.com/visto/visto/internal/testkit/check"
	"github.com/visto/visto/internal/testkit/standin"
	"github.com/visto/visto/internal/testkit/telegramtest"
)

func TestAnUpdateIsHandledOnceThoughItsConfirmationIsLost(t *testing.T) {
	server := telegramtest.Start(t)
	client := New(server.URL, telegramtest.Token)
	var handled []string
	handle := func(_ context.Context, event chatapp.Event) string {
		handled = append(handled, event.Text)
		server.FailNext("getUpdates", standin.BadGateway)
		return ""
	}
	for _, text := range []string{"first", "second"} {
		server.Person("ana").Send(text)
		check.Contains(t, client.Listen(t.Context(), handle).Error(), "502")
	}
	check.Equal(t, "what was handled", strings.Join(handled, " "), "first second")
}

func TestAShutdownConfirmsOnlyWhatWasHandled(t *testing.T) {
	server := telegramtest.Start(t)
	ana := server.Person("ana")
	ana.Send("first")
	ana.Send("second")
	var handled []string
	for range 2 {
		ctx, stop := context.WithCancel(t.Context())
		err := New(server.URL, telegramtest.Token).Listen(ctx, func(_ context.Context, event chatapp.Event) string {
			handled = append(handled, event.Text)
			stop()
			return ""
		})
		check.Equal(t, "why it ended", errors.Is(err, context.Canceled), true)
	}
	check.Equal(t, "what was handled", strings.Join(handled, " "), "first second")
	check.Equal(t, "the updates that would come again", server.Unconfirmed(), 0)
}

func FuzzUpdate(f *testing.F) {
	f.Add(`{"update_id":1,"callback_query":{"id":"1","from":{"id":7},"message":{"from":{"id":9}},"data":"H"}}`)
	f.Add(`{"update_id":2,"message":{"from":{"id":7},"chat":{"id":7,"type":"private"},"text":"approve"}}`)
	f.Add(`{"update_id":3,"message":{"from":{"id":7},"chat":{"id":-5,"type":"private"},"data":"H"}}`)
	f.Add(`{"update_id":4,"edited_message":{"from":{"id":7}},"callback_query":null}`)
	f.Add(`{"update_id":5,"callback_query":{"from":{"id":"7"}}}`)
	f.Fuzz(func(t *testing.T, raw string) {
		u, event, isUseful := parseUpdate([]byte(raw))
		if !isUseful {
			return
		}
		if id, err := strconv.ParseInt(event.User.ID, 10, 64); err != nil || id <= 0 {
			t.Errorf("an event came from the user %q", event.User.ID)
		}
		if event.IsPress && event.User.ID != strconv.FormatInt(u.Press.From.ID, 10) {
			t.Errorf("the press of %d was taken for that of %s", u.Press.From.ID, event.User.ID)
		}
		if u.Press == nil && (event.IsPress || event.Handle != "") {
			t.Error("a typed message became a press")
		}
		if event.Private && event.Chat != event.User.ID {
			t.Errorf("the chat %s was taken for the private one of %s", event.Chat, event.User.ID)
		}
	})
}

func TestAMarkThatTelegramDropsIsEscaped(t *testing.T) {
	text := format(chatapp.Message{Rows: []chatapp.Row{{Label: "😀", Value: "a\u030a"}}})
	check.Equal(t, "the text", text.plain, `😀: a\u030a`)
	check.Equal(t, "the value's entity", text.entities[1], entity{Type: "code", Offset: 4, Length: 7})
}
