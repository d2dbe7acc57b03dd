package auditlog

import (
	"bytes"
	"encoding/json"
	"testing"
	"time"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/exactjson"
)

func FuzzDirectEncoding(f *testing.F) {
	f.Add("", 0)
	f.Add("año\n\"<\u2028>\x00😀", -7)
	f.Add("\xff", 1)
	f.Fuzz(func(t *testing.T, text string, number int) {
		same := func(value any, got []byte, err error) {
			want, wantErr := exactjson.Marshal(value)
			if (err == nil) != (wantErr == nil) || (err == nil && !bytes.Equal(got, want)) {
				t.Errorf("got %s, %v; want %s, %v", got, err, want, wantErr)
			}
		}
		// The literals have no keys, so that a new field does not compile until it is tested here.
		subject := Subject{
			Event(text), text, text, number, text, approval.State(text), text, approval.Kind(text), text,
		}
		header := Header{int64(number), text, subject, text}
		got, err := header.appendCanonical(nil)
		same(header, got, err)
		details := Details{
			"text":     text,
			"a_number": number,
			"at":       time.UnixMilli(int64(int32(number))).UTC(),
			"none":     []string(nil),
			"raw":      json.RawMessage(`{"b":1.50, "a":"\u00f1"}`),
		}
		got, err = details.canonical()
		same(details, got, err)
	})
}
