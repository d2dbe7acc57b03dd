package sse_test

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/visto/visto/internal/sse"
)

// read returns "name=data" for each event that has data, and the raw bytes of all events.
func read(stream io.Reader, limit int) (events []string, raw string, failure error) {
	for event, err := range sse.Read(stream, limit) {
		if err != nil {
			return events, raw, err
		}
		raw += string(event.Raw)
		if len(event.Data) > 0 {
			events = append(events, event.Name+"="+string(event.Data))
		}
	}
	return events, raw, nil
}

func TestEventsWithEveryLineEnding(t *testing.T) {
	cases := []struct {
		name, stream string
		want         []string
	}{
		{name: "plain", stream: "data: {}\n\ndata:[DONE] \n\n", want: []string{"={}", "=[DONE]"}},
		{name: "names", stream: "event: a\nid: 1\ndata: {}\n\ndata: {}\n\n", want: []string{"a={}", "={}"}},
		{name: "comments", stream: ": ping\n\nevent: a\n: data: no\ndata: 1\n\n", want: []string{"a=1"}},
		{name: "several lines", stream: "data: {\ndata: \"a\":\ndata: {}}\n\n", want: []string{"={\n\"a\":\n{}}"}},
		{name: "no blank lines", stream: "data: {}\ndata: x\ndata: {}\n", want: []string{"={}", "=x", "={}"}},
		{name: "no end", stream: "event: a\ndata: {\"b\"", want: []string{`a={"b"`}},
		{name: "nothing", stream: ""},
	}
	for _, c := range cases {
		for _, ending := range []string{"\n", "\r\n", "\r"} {
			stream := strings.ReplaceAll(c.stream, "\n", ending)
			byteByByte := iotest.OneByteReader(strings.NewReader(stream))
			for _, reader := range []io.Reader{strings.NewReader(stream), byteByByte} {
				events, raw, err := read(reader, 100)
				if err != nil || raw != stream || !slices.Equal(events, c.want) {
					t.Errorf("%s: %q gave %q from %q, %v; want %q", c.name, stream, events, raw, err, c.want)
				}
			}
		}
	}
}

func TestLinesThatAreNotDataAreKeptApart(t *testing.T) {
	const other = "event: a\n\ufeffdata: hidden\n"
	var got []string
	for event, err := range sse.Read(strings.NewReader(other+"data: {}\n"), 100) {
		if err != nil {
			t.Fatal(err)
		}
		got = append(got, string(event.Other), string(event.Data))
	}
	if want := []string{other, "{}"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

func TestAWholeLineIsNotDelayed(t *testing.T) {
	for _, start := range []string{"data: {}\n", "data: {}\r", "event: a\ndata: {}\r\n", ": ping\n", "data: text\n"} {
		var got string
		rest := readerFunc(func([]byte) (int, error) {
			if got != start {
				t.Errorf("the reader waited for more after %q, having given %q", start, got)
			}
			return 0, io.EOF
		})
		for event := range sse.Read(io.MultiReader(strings.NewReader(start), rest), 100) {
			got += string(event.Raw)
		}
	}
}

func TestAnErrorDropsTheEventThatItCutShort(t *testing.T) {
	const whole = "data: 1\n\n"
	for _, rest := range []string{"", "eve", "event: a\n", "event: a\ndata: ", "data: {", "data: {\n"} {
		broken := io.MultiReader(strings.NewReader(whole+rest), iotest.ErrReader(io.ErrUnexpectedEOF))
		_, raw, err := read(iotest.DataErrReader(broken), 100)
		if !errors.Is(err, io.ErrUnexpectedEOF) || raw != whole {
			t.Errorf("a stream that broke off after %q gave %q, %v", rest, raw, err)
		}
	}
}

func TestTheLimitIsForOneEvent(t *testing.T) {
	for stream, want := range map[string]error{
		strings.Repeat("data: {}\n\n", 50):  nil,
		strings.Repeat("data: {\n", 50):     sse.ErrTooLarge,
		"data: " + strings.Repeat("a", 200): sse.ErrTooLarge,
	} {
		if _, _, err := read(strings.NewReader(stream), 100); !errors.Is(err, want) {
			t.Errorf("%.20q gave %v, want %v", stream, err, want)
		}
	}
}

func FuzzEventsDoNotDependOnHowBytesArrive(f *testing.F) {
	f.Add("event: a\r\ndata: {\r\ndata: }\r\n\r\n: b\rdata: 1\n\r\r\n")
	f.Fuzz(func(t *testing.T, stream string) {
		whole, wholeRaw, wholeErr := read(strings.NewReader(stream), len(stream)+1)
		split, splitRaw, splitErr := read(iotest.OneByteReader(strings.NewReader(stream)), len(stream)+1)
		if err := errors.Join(wholeErr, splitErr); err != nil {
			t.Fatal(err)
		}
		if wholeRaw != stream || splitRaw != stream || !slices.Equal(whole, split) {
			t.Errorf("got %q from %q at once, and %q from %q byte by byte", whole, wholeRaw, split, splitRaw)
		}
	})
}
