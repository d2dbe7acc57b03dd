package terminal

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/visto/visto/approval"
)

const (
	maxLine   = 1 << 20 // in bytes
	readAhead = 10_000  // in lines
)

// Input reads lines, and can be interrupted.
type Input struct {
	// lines starts the reading when it is first called. Once its channel is closed, err says why.
	lines func() <-chan string
	err   error

	prompts io.Writer
	// isTerminal means that the person's own Enter ends the prompt's line.
	isTerminal bool

	// hasCustomer is set once a customer writes here too. Their messages that have not been read yet are in queued.
	hasCustomer bool
	queued      []string
}

// NewInput reads from source, and writes prompts to prompts.
func NewInput(source io.Reader, prompts io.Writer, isTerminal bool) *Input {
	in := &Input{prompts: prompts, isTerminal: isTerminal}
	in.lines = sync.OnceValue(func() <-chan string {
		lines := make(chan string, readAhead)
		go func() {
			in.err = scan(source, lines)
			close(lines)
		}()
		return lines
	})
	return in
}

// scan sends each line of source, and returns why there are no more.
func scan(source io.Reader, lines chan<- string) error {
	const byteOrderMark = "\ufeff"
	scanner := bufio.NewScanner(source)
	scanner.Buffer(nil, maxLine)
	for scanner.Scan() {
		lines <- strings.TrimSpace(strings.TrimPrefix(scanner.Text(), byteOrderMark))
	}
	err := scanner.Err()
	if errors.Is(err, bufio.ErrTooLong) {
		return fmt.Errorf("a line of input is longer than the limit of %d MiB", maxLine>>20)
	}
	if err != nil {
		return err
	}
	return io.EOF
}

// Line prompts and returns the next line, without the spaces around it, or io.EOF.
func (in *Input) Line(ctx context.Context, prompt string) (string, error) {
	if err := ctx.Err(); err != nil {
		return "", err
	}
	if prompt == "" {
		return in.next(ctx)
	}
	fmt.Fprint(in.prompts, prompt, " ")
	line, err := in.next(ctx)
	if err != nil || !in.isTerminal {
		fmt.Fprintln(in.prompts)
	}
	return line, err
}

func (in *Input) next(ctx context.Context) (string, error) {
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case line, open := <-in.lines():
		if !open {
			return "", in.err
		}
		return line, nil
	}
}

// Message is [Input.Line] for a customer's next message.
func (in *Input) Message(ctx context.Context, prompt string) (string, error) {
	in.hasCustomer = true
	if len(in.queued) == 0 || ctx.Err() != nil {
		return in.Line(ctx, prompt)
	}
	message := in.queued[0]
	in.queued = in.queued[1:]
	return message, nil
}

// QueueWaitingLines keeps for [Input.Message] the lines that came before a question was asked. They are the
// customer's, and cannot be its answer, even if one starts with "reject".
func (in *Input) QueueWaitingLines() {
	for in.hasCustomer && len(in.lines()) > 0 {
		in.queued = append(in.queued, <-in.lines())
	}
}

// Phrase is what a person types to approve. It has the start of the digest, which text that was already waiting on
// the input cannot know.
func Phrase(p approval.Proposal) string {
	return fmt.Sprintf("approve %.6s", strings.TrimPrefix(p.Digest, "sha256:"))
}

var rejections = []string{"reject", "rechazar", "rejeitar"}

// ReadAnswer returns the decision that a line makes on p, if it plainly makes one.
func ReadAnswer(line string, p approval.Proposal) (approval.Answer, bool) {
	phrase := strings.ToLower(strings.Join(strings.Fields(line), " "))
	if phrase == Phrase(p) {
		return approval.Answer{Verdict: approval.Approve, Digest: p.Digest}, true
	}

	const separators = " \t:,"
	rest := strings.TrimLeftFunc(line, unicode.IsLetter)
	firstWord := strings.ToLower(strings.TrimSuffix(line, rest))
	standsAlone := rest == "" || strings.ContainsAny(rest[:1], separators)
	if !standsAlone || !slices.Contains(rejections, firstWord) {
		return approval.Answer{}, false
	}
	comment := strings.ToValidUTF8(strings.TrimLeft(rest, separators), "\ufffd")
	return approval.Answer{Verdict: approval.Reject, Digest: p.Digest, Comment: comment}, true
}
