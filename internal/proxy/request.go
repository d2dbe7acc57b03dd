package proxy

import (
	"bytes"
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/auditlog"
	"github.com/visto/visto/internal/chatwire"
	"github.com/visto/visto/internal/visible"
)

// A turn is one chat request, on its way to the model and back.
type turn struct {
	*proxy
	*exchange
	request chatwire.Object
	// gated and passing are the tools that the application offers.
	gated, passing []string
	messages       []chatwire.Object
	scope          scope
}

func (p *proxy) chat(x *exchange) error {
	body, err := readBody(x)
	if err != nil {
		return err
	}
	t := &turn{proxy: p, exchange: x, request: chatwire.Parse(body)}
	if t.request == nil {
		return badRequest("invalid_request", "the request must be a JSON object")
	}
	if err := t.checkTools(); err != nil {
		return t.onRecord(err)
	}
	if len(t.gated) > 0 || bytes.Contains(body, []byte(`"tool_call_id"`)) {
		t.messages = t.request.List("messages")
	}
	if err := t.findScope(); err != nil {
		return err
	}
	if err := t.recordResults(); err != nil {
		return err
	}
	if body, err = t.withNews(body); err != nil {
		return err
	}
	response, err := p.forward(x, writtenReference.ReplaceAll(body, nil))
	if err != nil {
		return err
	}
	defer response.Body.Close()
	return t.relay(response)
}

func (t *turn) checkTools() error {
	if t.request.Says("functions") || t.request.Says("function_call") {
		return badRequest("unsupported_functions", `Visto does not gate the old "functions" field: offer them as "tools"`)
	}
	tools := t.request.List("tools")
	if len(tools) == 0 {
		return nil
	}
	if t.request.Says("n") && string(t.request["n"]) != "1" {
		return badRequest("unsupported_choices", `with tools, "n" must be 1: the application could act on any of the choices`)
	}
	listed := t.Calls.Gate.Actions(t.agent)
	for _, tool := range tools {
		kind, name := cmp.Or(tool.Text("type"), "function"), tool.Object("function").Text("name")
		if kind != "function" {
			name = kind // one that the provider runs itself, such as a web search
		}
		switch {
		case kind == "custom":
			return badRequest("unlisted_tool", "Visto does not gate custom tools, such as %q: offer it as a function", tool.Object("custom").Text("name"))
		case slices.Contains(t.Passthrough, name):
			t.passing = append(t.passing, name)
		case kind == "function" && slices.ContainsFunc(listed, func(a approval.Action) bool { return a.Name == name && a.Claimable }):
			t.gated = append(t.gated, name)
		default:
			return badRequest("unlisted_tool", "the tool %q is neither a claim action that %s may propose, nor in proxy.passthrough: list it in visto.yaml", name, t.agent.Name)
		}
	}
	return nil
}

// onRecord logs a refusal that the gate never gets to see, and returns it.
func (t *turn) onRecord(refusal error) error {
	detail := visible.Shorten(visible.Line(t.Secrets.Scrub(refusal.Error())), approval.MaxComment)
	_ = t.Calls.Refusals.LogRefusal(t.r.Context(), t.agent, auditlog.Details{ // it is refused in any case
		"attempt": "chat", "code": string(approval.ErrInvalidRequest), "detail": detail,
	})
	return refusal
}

// allowsProse reports whether the application can take a sentence in place of what it asked for.
func (t *turn) allowsProse() bool {
	choice := t.request.Object("tool_choice")
	forced := t.request.Text("tool_choice") == "required" || t.request.Text("tool_choice") == "any" ||
		choice.Has("function") || choice.Object("allowed_tools").Text("mode") == "required"
	return !forced && !strings.HasPrefix(t.request.Object("response_format").Text("type"), "json")
}

// relay looks into every reply, since a model may call a tool that nobody offered.
func (t *turn) relay(response *http.Response) error {
	succeeded := response.StatusCode/100 == 2
	if succeeded && (contentIs(response, "event-stream") || t.request.Says("stream") && !contentIs(response, "json")) {
		return t.relayStream(response.Body)
	}
	body, err := readReply(response)
	if err != nil {
		return err
	}
	reply := chatwire.Parse(body)
	for _, choice := range reply.List("choices") {
		if err := t.revokeUttered(chatwire.Prose(choice.Object("message"))); err != nil {
			return err
		}
	}
	switch {
	case reply == nil && succeeded:
		return t.relayStream(bytes.NewReader(body)) // some servers stream unasked, and do not say so
	case reply != nil && hasCalls(reply):
		if body, err = t.gateReply(reply, body); err != nil {
			return err
		}
	}
	t.relayWhole(t.exchange, response.StatusCode, body)
	return nil
}
