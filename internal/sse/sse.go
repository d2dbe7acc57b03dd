// Package sse reads and writes the server-sent events in which providers stream a model's reply.
package sse

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
)

// ErrTooLarge means that one event is larger than the reader's limit.
var ErrTooLarge = errors.New("an event is larger than the limit")

// An Event is one piece of a stream. A comment, or a blank line between two events, is an Event without Data.
type Event struct {
	// Name is the value of the last "event" field since the last blank line.
	Name string
	// Data has the values of the "data" fields, each without the space around it, joined by newlines.
	Data []byte
	// Other has the lines that are not "data" fields. A lenient client may find more in them than this package
	// does, as in a line that starts with a byte order mark.
	Other []byte
	// Raw has all the lines as they came. The Raw of every event, put together, is the stream.
	Raw []byte
}

// Read returns the events of a stream, whose lines may end in LF, CRLF or CR. An error is the last thing that it
// yields. The event that it cut short is dropped, as the standard says.
//
// The standard ends an event at a blank line, but some providers send none, and their text must not be delayed.
// So Read waits for the next line in only two cases: after an event's name, and while the data is a JSON object
// that its first line left open. Any other line ends the event.
func Read(stream io.Reader, limit int) iter.Seq2[Event, error] {
	return func(yield func(Event, error) bool) {
		lines := bufio.NewScanner(stream)
		lines.Buffer(nil, limit)
		lines.Split(splitLines)
		var p parser
		for lines.Scan() {
			line := lines.Bytes()
			if lines.Err() != nil && !bytes.ContainsAny(line, "\r\n") {
				break
			}
			ended := p.addLine(line)
			if len(p.event.Raw) > limit {
				yield(Event{}, ErrTooLarge)
				return
			}
			if ended && !yield(p.takeEvent(), nil) {
				return
			}
		}
		switch err := lines.Err(); {
		case errors.Is(err, bufio.ErrTooLong):
			yield(Event{}, ErrTooLarge)
		case err != nil:
			yield(Event{}, err)
		case len(p.event.Raw) > 0:
			yield(p.takeEvent(), nil)
		}
	}
}

// splitLines gives each line with its ending. It does not wait to see whether an LF follows a CR.
func splitLines(data []byte, atEOF bool) (advance int, line []byte, err error) {
	end := bytes.IndexByte(data, '\n') + 1
	searched := data
	if end > 0 {
		searched = bytes.TrimSuffix(data[:end-1], []byte("\r"))
	}
	if cr := bytes.IndexByte(searched, '\r'); cr >= 0 {
		end = cr + 1
	}
	if end == 0 && atEOF {
		end = len(data)
	}
	if end == 0 {
		return 0, nil, nil
	}
	return end, data[:end], nil
}

// A parser collects lines into events.
type parser struct {
	event Event
	name  string
	// waiting is set while the event needs another line.
	waiting bool
	// afterCR is set if the last line ended in a CR, which may be the first half of a CRLF.
	afterCR bool
}

// addLine reports whether the line ends the event.
func (p *parser) addLine(line []byte) (ended bool) {
	p.event.Raw = append(p.event.Raw, line...)
	completesCRLF := p.afterCR && string(line) == "\n"
	p.afterCR = bytes.HasSuffix(line, []byte("\r"))
	if completesCRLF {
		return !p.waiting
	}

	content := bytes.TrimRight(line, "\r\n")
	if len(content) == 0 {
		p.name = ""
		return true
	}
	field, value, _ := bytes.Cut(content, []byte(":"))
	value = bytes.TrimSpace(value)
	switch string(field) {
	case "data":
		p.addData(value)
	case "event":
		p.name = string(value)
		p.event.Name = p.name
		p.event.Other = append(p.event.Other, line...)
		p.waiting = true
	default:
		p.event.Other = append(p.event.Other, line...)
	}
	return !p.waiting
}

func (p *parser) addData(value []byte) {
	p.event.Name = p.name
	if len(p.event.Data) == 0 {
		p.waiting = bytes.HasPrefix(value, []byte("{")) && !json.Valid(value)
	} else {
		p.event.Data = append(p.event.Data, '\n')
	}
	p.event.Data = append(p.event.Data, value...)
}

func (p *parser) takeEvent() Event {
	event := p.event
	p.event = Event{}
	p.waiting = false
	return event
}

// AppendNamed adds an event with a name to a stream. The name and the data must each be one line.
func AppendNamed(stream []byte, name string, data []byte) []byte {
	return Append(fmt.Appendf(stream, "event: %s\n", name), data)
}

// Append adds an event without a name to a stream. The data must be one line.
func Append(stream, data []byte) []byte {
	return fmt.Appendf(stream, "data: %s\n\n", data)
}
