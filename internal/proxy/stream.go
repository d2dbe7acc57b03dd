package proxy

import (
	"errors"
	"io"
	"sync"
	"time"

	"github.com/visto/visto/internal/sse"
)

const (
	keepAliveInterval = 15 * time.Second
	// statusOpenFor is how long a held stream stays silent if it may yet have to end in an error status, which the
	// first byte rules out. Reverse proxies cut a silent connection after a minute.
	statusOpenFor = 45 * time.Second
)

// A stream is a turn whose reply comes as events. However often the model is asked, the application gets one stream.
type stream struct {
	*turn
	reply streamedReply
	// started is set once events may be sent, which fixes the response's status.
	started bool
	// holdsText is set if no event is sent before the reply has ended.
	holdsText bool
	// stopKeepAlive is nil until events are held.
	stopKeepAlive func()

	// The rest is about the reply that is being read. holding is set from its first sign of a call.
	holding  bool
	keptSize int
	brokeOff bool
}

func (t *turn) newStream() *stream {
	// The JSON of a second reply cannot be added to that of a first.
	holdsText := t.request.wantsJSON() && t.calls.ExpectsRounds()
	return &stream{turn: t, reply: t.request.newStream(t.changes), holdsText: holdsText}
}

// relayStream passes events on until the first sign of a call. It holds all that follows until the stream has ended
// and the calls have been through the gate.
func (t *turn) relayStream(body io.Reader) error {
	s := t.newStream()
	last, err := s.relay(body)
	if err == nil {
		t.calls.KeepLinks(t.r.Context(), s.reply.links(), t.delivery)
	}
	if len(last) > 0 || err == nil {
		t.sendEvents(last)
	}
	return err
}

// relay returns the last events for the application. An error is reported after them.
func (s *stream) relay(body io.Reader) (last []byte, err error) {
	// Nothing may follow the end of the stream. A write after the handler has ended, even by a panic, would crash the
	// service.
	defer func() {
		if s.stopKeepAlive != nil {
			s.stopKeepAlive()
		}
	}()
	if err := s.read(body); err != nil {
		return nil, err
	}
	if !s.holding && s.brokeOff {
		return s.reply.flush(), errBrokeOff
	}
	if !s.holding {
		last = s.reply.flush()
		s.noteAnswer(s.content)
		return last, nil
	}
	content, err := s.content()
	if reported, ok := errors.AsType[*providerError](err); ok {
		return reported.event, nil
	}
	if err != nil {
		return nil, err
	}
	if s.passesUnchanged(content) {
		s.noteHandOver()
		return s.reply.flush(), nil
	}
	ending, err := s.gateRounds(content, s.nextReply)
	if err != nil {
		return nil, err
	}
	return s.reply.finish(ending), nil
}

// nextReply asks the model again, and passes its text on as a part of the same stream.
func (s *stream) nextReply() (replyContent, error) {
	s.reply.next()
	s.holding = false
	s.keptSize = 0
	s.holdsText = s.request.wantsJSON()
	response, err := s.askAgain()
	if err != nil {
		return replyContent{}, err
	}
	defer response.Body.Close()
	if err := s.read(response.Body); err != nil {
		return replyContent{}, err
	}
	return s.content()
}

// read takes all the events of one reply.
func (s *stream) read(body io.Reader) error {
	for event, err := range sse.Read(body, maxBody) {
		if err != nil {
			s.brokeOff = true
			break
		}
		if err := s.take(event); err != nil {
			return err
		}
	}
	return nil
}

func (s *stream) content() (replyContent, error) {
	content, err := s.reply.content()
	if err == nil && s.brokeOff {
		return replyContent{}, errBrokeOff
	}
	return content, err
}

// take passes an event on, or leaves it with those that are held.
func (s *stream) take(event sse.Event) error {
	if s.keptSize > maxBody {
		return errBrokeOff
	}
	s.keptSize += len(event.Raw)
	info := s.reply.add(event)
	if err := s.calls.RevokeReferences(s.r.Context(), info.texts); err != nil {
		return err
	}
	if info.hold {
		s.holding = true
	}
	if s.holding || s.holdsText {
		s.keepAlive()
		return nil
	}
	// An application that cannot take a text gets an error in place of a withheld call. So its status stays open
	// until the model turns out to be writing text.
	if !s.started {
		s.started = info.hasText || !s.offer.Gates() || s.calls.AllowsText()
	}
	// The end waits if a call may follow it, or if the next request may need a link that is not stored yet.
	endWaits := info.ends && (s.offer.Gates() || len(s.changes.links) > 0)
	if s.started && !endWaits {
		if info.final {
			s.noteAnswer(s.content)
		}
		s.sendEvents(s.reply.flush())
		s.keptSize = 0
	}
	return nil
}

// keepAlive keeps the connection from falling silent, from now until the end of the turn.
func (s *stream) keepAlive() {
	if s.stopKeepAlive != nil {
		return
	}
	first := keepAliveInterval
	if !s.started && !s.calls.AllowsText() && !s.calls.ExpectsRounds() {
		first = statusOpenFor
	}
	stop := make(chan struct{})
	var sender sync.WaitGroup
	sender.Go(func() {
		for pause := first; ; pause = keepAliveInterval {
			select {
			case <-time.After(pause):
				s.flush(s.dialect.keepAlive())
			case <-stop:
				return
			}
		}
	})
	s.stopKeepAlive = func() {
		close(stop)
		sender.Wait()
	}
}
