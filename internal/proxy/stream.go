package proxy

import (
	"bufio"
	"bytes"
	"cmp"
	"io"
	"maps"
	"regexp"
	"slices"

	"github.com/visto/visto/internal/chatwire"
)

// eachLine gives each line with its ending, so that the lines add up to the stream.
func eachLine(stream io.Reader, use func(line []byte)) error {
	lines := bufio.NewScanner(stream)
	lines.Buffer(nil, maxBody)
	lines.Split(func(data []byte, atEnd bool) (int, []byte, error) {
		if i := bytes.IndexByte(data, '\n'); i >= 0 {
			return i + 1, data[:i+1], nil
		} else if atEnd && len(data) > 0 {
			return len(data), data, nil
		}
		return 0, nil, nil
	})
	for lines.Scan() {
		use(lines.Bytes())
	}
	if lines.Err() != nil {
		return errBrokeOff()
	}
	return nil
}

func errBrokeOff() error {
	return badReply("MandAPI's reply broke off or could not be read, so no call in it was used")
}

// A stream goes on line by line until the first sign of a call. All that follows is held.
type stream struct {
	*turn
	whole        chatwire.Assembly
	finishReason string
	done, spoke  bool
	roleSent     bool
	oddForm      bool // calls came outside a delta
	fault        error
	upstreamSaid []byte // an error event

	// lastWords has, for each choice, enough of its end to complete a reference.
	lastWords map[string]string
	holding   bool
	held      []byte
}

func (t *turn) relayStream(body io.Reader) error {
	s := &stream{turn: t, lastWords: map[string]string{}}
	err := eachLine(body, s.take)
	switch {
	case !s.holding:
		s.send(s.scrub(s.held))
		return err
	case s.upstreamSaid != nil:
		s.event(s.scrub(s.upstreamSaid))
		return nil
	case err != nil || s.fault != nil || !s.done && s.finishReason == "":
		return cmp.Or(s.fault, errBrokeOff())
	}
	message := s.whole.Message()
	if s.onlyPasses(message) && !s.oddForm {
		s.send(s.scrub(s.held))
		return nil
	}
	verdict, err := s.settle(message, s.finishReason)
	if err == nil {
		s.sendInstead(verdict)
	}
	return err
}

// mayHideCall also finds an object that goes on in the next line, where a client would follow it.
var mayHideCall = regexp.MustCompile(`tool_calls|function_call|\\u00|data:\s*\{`)

func (s *stream) take(line []byte) {
	data := chatwire.EventData(line)
	chunk := chatwire.Parse(data)
	switch {
	case chunk != nil:
		s.read(chunk)
	case string(data) == chatwire.Done:
		s.done = true
	case mayHideCall.Match(line) || s.holding && len(data) > 0:
		s.holding, s.fault = true, errBrokeOff() // a client might make sense of what Visto cannot
	}
	if len(s.held) > maxBody {
		s.holding, s.fault = true, errBrokeOff()
		return
	}
	// Where a sentence will not do, the status is kept back for as long as it may have to be an error's.
	if s.held = append(s.held, line...); !s.holding && (s.spoke || len(s.gated) == 0 || s.allowsProse()) {
		s.send(s.scrub(s.held))
		s.held = s.held[:0]
	}
}

func (s *stream) read(chunk chatwire.Object) {
	for _, choice := range chunk.List("choices") {
		delta := choice.Object("delta")
		inMessage := carriesCalls(choice.Object("message"))
		if carriesCalls(delta) || inMessage {
			s.holding, s.oddForm = true, s.oddForm || inMessage
		}
		switch {
		case s.holding && choice.Says("index"):
			s.fault = errSeveralChoices()
		case choice.Says("error") || choice.Text("finish_reason") == "error":
			s.fault = errBrokeOff()
		case inMessage && len(s.whole.Message().List("tool_calls")) == 0: // a whole reply, sent as one event
			delta = choice.Object("message")
		}
		words := s.lastWords[string(choice["index"])] + chatwire.Prose(delta)
		s.lastWords[string(choice["index"])] = words[max(0, len(words)-referenceLength+1):]
		if err := s.revokeUttered(words); err != nil {
			s.holding, s.fault = true, err
		}
		s.whole.Add(delta)
		s.finishReason = cmp.Or(choice.Text("finish_reason"), s.finishReason)
		s.spoke = s.spoke || !s.holding && delta.Says("content")
		s.roleSent = s.roleSent || choice.Object("delta").Says("role")
	}
	if s.holding && chunk.Says("error") {
		delete(chunk, "choices")
		s.upstreamSaid = chatwire.Encode(chunk)
	}
}

// sendInstead sends what was held without its calls, then the verdict, and then
// the chunks that have no choice, such as the usage.
func (s *stream) sendInstead(v verdict) {
	var envelope, final chatwire.Object
	var last []chatwire.Object
	for line := range bytes.Lines(s.held) {
		chunk := chatwire.Parse(chatwire.EventData(line))
		choices := chunk.List("choices")
		if len(choices) == 0 {
			last = append(last, chunk)
			continue
		}
		envelope, final = chunk, maps.Clone(choices[0])
		delta := choices[0].Object("delta")
		for _, name := range []string{"tool_calls", "function_call"} {
			delete(delta, name)
		}
		if len(v.calls) == 0 {
			delete(delta, "content")
		}
		if slices.ContainsFunc(slices.Collect(maps.Keys(delta)), delta.Says) {
			s.sendDelta(envelope, delta)
		}
	}
	s.sendDelta(envelope, s.deltaOf(v))
	delete(final, "message")
	final.Set("delta", chatwire.Object{})
	final.Set("finish_reason", v.finishReason)
	envelope.Set("choices", []chatwire.Object{final})
	for _, chunk := range slices.Insert(last, 0, envelope) {
		if chunk != nil {
			s.event(s.scrub(chatwire.Encode(chunk)))
		}
	}
	s.event([]byte(chatwire.Done))
}

func (s *stream) deltaOf(v verdict) chatwire.Object {
	delta := chatwire.Object{}
	if !s.roleSent {
		delta.Set("role", "assistant")
	}
	for i, call := range v.calls {
		call.Set("index", i)
	}
	switch {
	case len(v.calls) > 0:
		delta.Set("tool_calls", v.calls)
	case s.spoke:
		delta.Set("content", "\n\n"+v.prose)
	default:
		delta.Set("content", v.prose)
	}
	return delta
}

func (s *stream) sendDelta(envelope, delta chatwire.Object) {
	chunk := maps.Clone(envelope)
	delete(chunk, "usage") // it is counted once, at the end
	chunk.Set("choices", []map[string]any{{"index": 0, "delta": delta, "finish_reason": nil}})
	s.event(s.scrub(chatwire.Encode(chunk)))
}
