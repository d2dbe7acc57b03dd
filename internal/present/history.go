package present

import (
	"bytes"
	"encoding/json"
	"maps"
	"regexp"
	"slices"

	jsonv2 "github.com/go-json-experiment/json"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/auditlog"
	"github.com/visto/visto/internal/exactjson"
	"github.com/visto/visto/internal/lang"
	"github.com/visto/visto/internal/schema"
	"github.com/visto/visto/internal/visible"
)

// A Timeline is what has happened to a proposal, oldest first.
type Timeline []Entry

// An Entry is one event of a timeline, with those of its details that are shown.
type Entry struct {
	approval.Event
	Kind auditlog.Event
	// Text says what happened.
	Text string
	// Times is more than 1 only in a folded timeline.
	Times int

	Comment string
	// Approver is the person whose approval became void.
	Approver string
	// Rule is the condition of the rule that applied.
	Rule string
	// Outcome is the state that a result or a resolution led to.
	Outcome approval.State
	// Delay says, in English, why the start was put off.
	Delay string
	// Arguments and Facts are those of the revision that the event began.
	Arguments, Facts json.RawMessage
}

func newTimeline(words lang.Words, events []approval.Event) Timeline {
	var timeline Timeline
	for _, event := range events {
		timeline = append(timeline, newEntry(words, event))
	}
	return timeline
}

func newEntry(words lang.Words, event approval.Event) Entry {
	var details struct {
		Comment   string          `json:"comment"`
		Approver  string          `json:"approver"`
		When      string          `json:"when"`
		Detail    string          `json:"detail"`
		Arguments json.RawMessage `json:"arguments"`
		Facts     json.RawMessage `json:"facts"`
	}
	_ = jsonv2.Unmarshal(event.Details, &details) // An event is shown even without its details.
	entry := Entry{
		Event:     event,
		Kind:      auditlog.Event(event.Name),
		Text:      words.Say("event." + event.Name),
		Times:     1,
		Comment:   details.Comment,
		Approver:  details.Approver,
		Rule:      details.When,
		Arguments: details.Arguments,
		Facts:     details.Facts,
	}
	switch entry.Kind {
	case auditlog.Result, auditlog.Resolved:
		entry.Outcome = event.State
	case auditlog.Delayed:
		entry.Delay = details.Detail
	}
	return entry
}

// Folded makes one entry of each run of one caller's refused attempts, which could otherwise bury the rest.
func (t Timeline) Folded() Timeline {
	var folded Timeline
	for _, entry := range t {
		if len(folded) > 0 && entry.Kind == auditlog.Refused {
			last := &folded[len(folded)-1]
			if last.Kind == auditlog.Refused && last.Actor == entry.Actor {
				last.Times++
				continue
			}
		}
		folded = append(folded, entry)
	}
	return folded
}

// Revision returns the entry that began the revision with a digest.
func (t Timeline) Revision(digest string) (Entry, bool) {
	for _, entry := range t {
		if entry.Arguments != nil && entry.Digest == digest {
			return entry, true
		}
	}
	return Entry{}, false
}

// Changes are what differs between an earlier revision and the present one.
type Changes struct {
	// Since is the number of the earlier revision.
	Since            int
	Arguments, Facts []Change
}

// A Change is one argument or fact that differs. Before or After is nil where it is absent.
type Change struct {
	Label
	Before, After *Marked
}

// Marked is a value whose Middle is the part that differs.
type Marked struct{ Start, Middle, End string }

// ChangesFor compares the proposal with the revision that a reader is last known to have seen: the one with
// seenDigest, or else the last that they acted on, or else the first. Comparing with the revision just before would
// let a small change cover a large one.
func (v View) ChangesFor(reader, seenDigest string, shape schema.Shape) Changes {
	seen := []string{seenDigest}
	for _, entry := range slices.Backward(v.Timeline) {
		actedOn := entry.Actor == reader && entry.Kind != auditlog.Refused
		if actedOn || entry.Kind == auditlog.Proposed {
			seen = append(seen, entry.Digest)
		}
	}
	for _, digest := range seen {
		before, found := v.Timeline.Revision(digest)
		if found && digest != v.Digest {
			return Changes{
				Since:     before.Revision,
				Arguments: compareMembers(before.Arguments, v.Arguments, shape),
				Facts:     compareMembers(asObject(before.Facts), asObject(v.Facts), schema.Shape{}),
			}
		}
	}
	return Changes{}
}

// ChangedLines compares the proposal, line by line, with the revision just before. It needs no timeline.
func (v View) ChangedLines() []string {
	if len(v.PreviousArguments) == 0 {
		return nil
	}
	arguments := visible.Changes(v.PreviousArguments, v.Arguments)
	facts := visible.Changes(v.PreviousFacts, v.Facts)
	return slices.Concat(arguments, facts)
}

// asObject lets facts of any form be compared by their members.
func asObject(value []byte) []byte {
	if value == nil || bytes.HasPrefix(value, []byte("{")) {
		return value
	}
	return slices.Concat([]byte(`{"=":`), value, []byte("}"))
}

func compareMembers(beforeObject, afterObject []byte, shape schema.Shape) []Change {
	before := Members(beforeObject)
	after := Members(afterObject)
	either := maps.Clone(before)
	maps.Copy(either, after)
	var changes []Change
	for _, name := range slices.Sorted(maps.Keys(either)) {
		if bytes.Equal(before[name], after[name]) {
			continue
		}
		change := Change{Label: LabelOf(name, shape.Field(name))}
		change.Before, change.After = compare(before[name], after[name])
		changes = append(changes, change)
	}
	return changes
}

// compare marks in two JSON values all that lies between the words that they both start and end with.
func compare(before, after []byte) (markedBefore, markedAfter *Marked) {
	beforeText, beforeIsText := decodeText(before)
	afterText, afterIsText := decodeText(after)
	if !beforeIsText || !afterIsText {
		// The quotes have to stay, since they are what tells "41" from 41.
		beforeText = visible.JSON(before)
		afterText = visible.JSON(after)
	}
	start, end := commonEnds(beforeText, afterText)
	if before != nil {
		markedBefore = mark(beforeText, start, end)
	}
	if after != nil {
		markedAfter = mark(afterText, start, end)
	}
	return markedBefore, markedAfter
}

func decodeText(value []byte) (text string, isText bool) {
	if !bytes.HasPrefix(value, []byte(`"`)) {
		return "", false
	}
	err := exactjson.Unmarshal(value, &text)
	return text, err == nil
}

var wordOrSpace = regexp.MustCompile(`\s+|\S+`)

// commonEnds returns the lengths, in bytes, of the whole words that two texts share at their start and at their end.
func commonEnds(a, b string) (start, end int) {
	wordsA := wordOrSpace.FindAllString(a, -1)
	wordsB := wordOrSpace.FindAllString(b, -1)
	for len(wordsA) > 0 && len(wordsB) > 0 && wordsA[0] == wordsB[0] {
		start += len(wordsA[0])
		wordsA, wordsB = wordsA[1:], wordsB[1:]
	}
	for i, j := len(wordsA)-1, len(wordsB)-1; i >= 0 && j >= 0 && wordsA[i] == wordsB[j]; i, j = i-1, j-1 {
		end += len(wordsA[i])
	}
	return start, end
}

func mark(text string, start, end int) *Marked {
	middleEnd := len(text) - end
	return &Marked{Start: text[:start], Middle: text[start:middleEnd], End: text[middleEnd:]}
}
