package auditlog

import (
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/visto/visto/internal/exactjson"
)

// Every write waits for these two, so they write canonical JSON directly. A test
// holds them against [exactjson.Marshal].

func appendMember(object []byte, name string) []byte {
	if object[len(object)-1] != '{' {
		object = append(object, ',')
	}
	return append(append(append(object, '"'), name...), '"', ':')
}

func (h Header) appendCanonical(to []byte) (_ []byte, err error) {
	to = append(to, '{')
	text := func(name, value string, always bool) {
		if err == nil && (always || value != "") {
			to, err = jsontext.AppendQuote(appendMember(to, name), value)
		}
	}
	text("action", h.Action, false)
	text("actor", h.Actor, false)
	text("actor_kind", string(h.ActorKind), false)
	text("at", h.At, true)
	text("details_hash", h.DetailsHash, true)
	text("digest", h.Digest, false)
	text("event", string(h.Event), true)
	text("method", h.Method, false)
	text("proposal", h.Proposal, false)
	if h.Revision != 0 {
		to = strconv.AppendInt(appendMember(to, "revision"), int64(h.Revision), 10)
	}
	to = strconv.AppendInt(appendMember(to, "seq"), h.Seq, 10)
	text("state", string(h.State), false)
	return append(to, '}'), err
}

// canonical relies on the names being Visto's own, and so plain ASCII.
func (d Details) canonical() (object []byte, err error) {
	object = append(make([]byte, 0, 512), '{')
	for _, name := range slices.Sorted(maps.Keys(d)) {
		switch object = appendMember(object, name); value := d[name].(type) {
		case string:
			object, err = jsontext.AppendQuote(object, value)
		case int:
			object = strconv.AppendInt(object, int64(value), 10)
		case time.Time:
			object = append(value.AppendFormat(append(object, '"'), time.RFC3339Nano), '"')
		default:
			var encoded []byte
			encoded, err = exactjson.Marshal(value)
			object = append(object, encoded...)
		}
		if err != nil {
			return nil, err
		}
	}
	return append(object, '}'), nil
}
