package cli

import (
	"bufio"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"strconv"
	"strings"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"github.com/visto/visto/internal/assertion"
	"github.com/visto/visto/internal/auditlog"
	"github.com/visto/visto/internal/exactjson"
	"github.com/visto/visto/internal/receipt"
	"github.com/visto/visto/internal/secret"
	"github.com/visto/visto/internal/spreadsheet"
	"github.com/visto/visto/internal/terminal"
	"github.com/visto/visto/internal/textfile"
	"github.com/visto/visto/internal/visible"
)

// This file has the commands that export the log, and that verify it and receipts.

func (a *app) auditCommand() *cobra.Command {
	checkpoint := &cobra.Command{
		Use:     "checkpoint",
		Short:   "Print the log's signed head, to keep somewhere else",
		Example: "  visto audit checkpoint > checkpoint.txt",
		Args:    takes(0, 0),
		RunE:    does(func(ctx context.Context, _ []string) error { return a.printCheckpoint(ctx) }),
	}
	key := &cobra.Command{
		Use:     "key",
		Short:   "Print the public key, with which anyone can verify an export",
		Example: "  visto audit key",
		Args:    takes(0, 0),
		RunE:    does(func(context.Context, []string) error { return a.printKey() }),
	}
	return group("audit", "Export and verify the log", a.exportCommand(), a.verifyLogCommand(), checkpoint, key)
}

func (a *app) printCheckpoint(ctx context.Context) error {
	checkpoint, err := a.data.Checkpoint(ctx)
	if err != nil {
		return err
	}
	_, err = fmt.Fprint(a.stdout, checkpoint)
	return err
}

func (a *app) printKey() error {
	key, err := a.data.PublicKey()
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(a.stdout, key)
	return err
}

type records = iter.Seq2[auditlog.Record, error]

func (a *app) exportCommand() *cobra.Command {
	var format string
	command := &cobra.Command{
		Use:     "export",
		Short:   "Print the whole log, with arguments, decisions and results",
		Example: "  visto audit export > log.jsonl\n  visto audit export --format csv > log.csv",
		Args:    takes(0, 0),
		RunE:    does(func(ctx context.Context, _ []string) error { return a.export(ctx, format) }),
	}
	command.Flags().StringVar(&format, "format", "jsonl", "jsonl, which can be verified, or csv for a spreadsheet")
	completeFlag(command, "format", "jsonl", "csv")
	return command
}

func (a *app) export(ctx context.Context, format string) error {
	var write func(io.Writer, records) error
	switch strings.ToLower(format) {
	case "jsonl":
		write = writeJSONLines
	case "csv":
		write = writeCSV
	default:
		return usageError("--format must be jsonl or csv")
	}
	return a.data.ReadLog(ctx, func(log records) error {
		out := bufio.NewWriter(a.stdout)
		err := write(out, log)
		return errors.Join(err, out.Flush())
	})
}

func writeJSONLines(out io.Writer, log records) error {
	for record, err := range log {
		if err != nil {
			return err
		}
		if err := printJSON(out, record); err != nil {
			return fmt.Errorf("record %d: %w", record.Seq, err)
		}
	}
	return nil
}

func writeCSV(out io.Writer, log records) error {
	table := csv.NewWriter(out)
	const headings = "seq at event proposal action revision digest state actor actor_kind method details hash"
	if err := table.Write(strings.Fields(headings)); err != nil {
		return err
	}
	for r, err := range log {
		if err != nil {
			return err
		}
		cells := []string{
			strconv.FormatInt(r.Seq, 10), r.At, string(r.Event), r.Proposal, r.Action, strconv.Itoa(r.Revision),
			r.Digest, string(r.State), r.Actor, string(r.ActorKind), r.Method, string(r.Details), r.Hash,
		}
		for i, cell := range cells {
			cells[i] = spreadsheet.Safe(cell)
		}
		if err := table.Write(cells); err != nil {
			return err
		}
	}
	table.Flush()
	return table.Error()
}

func (a *app) verifyLogCommand() *cobra.Command {
	var key, checkpoint string
	command := &cobra.Command{
		Use:   "verify [FILE]",
		Short: "Check the log, or an export of it, and name the first record that is wrong",
		Example: `  visto audit verify --checkpoint checkpoint.txt
  visto audit verify log.jsonl --key "$(visto audit key)"`,
		Args: takes(0, 1),
		RunE: does(func(ctx context.Context, files []string) error { return a.verifyLog(ctx, files, key, checkpoint) }),
	}
	command.Flags().StringVar(&key, "key", "", "the `public key`, or a file with it (default from the data folder)")
	command.Flags().StringVar(&checkpoint, "checkpoint", "",
		"a `file` with an earlier checkpoint, which the log must contain")
	return command
}

func (a *app) verifyLog(ctx context.Context, files []string, givenKey, checkpointFile string) error {
	key, err := a.publicKey(givenKey)
	if err != nil {
		return err
	}
	kept, err := readCheckpoint(checkpointFile, key)
	if err != nil {
		return err
	}
	var head auditlog.Head
	if len(files) > 0 {
		head, err = verifyExport(files[0], key, kept)
	} else {
		head, err = a.data.VerifyLog(ctx, key, kept)
	}
	if _, ok := errors.AsType[*auditlog.Fault](err); ok {
		return fmt.Errorf("the log does not verify: %w", err)
	}
	if err != nil {
		return err
	}
	fmt.Fprintf(a.stdout, "The log verifies: %d records, ending in %s\n", head.Size, head.Hash)
	if checkpointFile == "" {
		fmt.Fprintln(a.stderr,
			"To rule out that it was put back to an older copy, give --checkpoint one that you kept elsewhere.")
	}
	return nil
}

// publicKey reads the value of --key, which is a key or a file with one. Without it, the key is the data folder's.
func (a *app) publicKey(given string) (auditlog.PublicKey, error) {
	if given == "" {
		return a.data.PublicKey()
	}
	if key, err := auditlog.ParsePublicKey(given); err == nil {
		return key, nil
	}
	if text, err := textfile.Read(given); err == nil {
		given = string(text)
	}
	key, err := auditlog.ParsePublicKey(given)
	if err != nil {
		return key, fmt.Errorf("--key: %w; `visto audit key` prints it", err)
	}
	return key, nil
}

// readCheckpoint returns the head that a file vouches for. Without a file that is the start, which every log contains.
func readCheckpoint(path string, key auditlog.PublicKey) (auditlog.Head, error) {
	if path == "" {
		return auditlog.Start, nil
	}
	text, err := textfile.Read(path)
	if err != nil {
		return auditlog.Head{}, err
	}
	head, err := key.Open(strings.TrimSpace(string(text)) + "\n")
	if err != nil {
		return auditlog.Head{}, fmt.Errorf("%s: %w", path, err)
	}
	return head, nil
}

func verifyExport(path string, key auditlog.PublicKey, kept auditlog.Head) (auditlog.Head, error) {
	file, err := os.Open(path)
	if err != nil {
		return auditlog.Head{}, err
	}
	defer file.Close()
	head, err := auditlog.Verify(readExport(textfile.Decode(file)), key, kept)
	if err != nil {
		return head, err
	}
	if head.Size == 0 {
		return head, fmt.Errorf("%s holds no records", path)
	}
	return head, nil
}

func readExport(in io.Reader) records {
	return func(yield func(auditlog.Record, error) bool) {
		decoder := jsontext.NewDecoder(in)
		for {
			var record auditlog.Record
			// A field that the hash does not cover would look verified, so it is refused.
			err := jsonv2.UnmarshalDecode(decoder, &record, jsonv2.RejectUnknownMembers(true))
			if errors.Is(err, io.EOF) {
				return
			}
			if err != nil {
				yield(record, fmt.Errorf("%w (only the jsonl format can be verified)", exactjson.Explain(err)))
				return
			}
			if !yield(record, nil) {
				return
			}
		}
	}
}

func (a *app) verifyCommand() *cobra.Command {
	var key string
	command := &cobra.Command{
		Use:     "verify RECEIPT",
		Short:   "Check a receipt offline, and say what it proves",
		Example: `  visto verify receipt.json --key "$(visto audit key)"`,
		Args:    takes(1, 1),
		RunE:    does(func(_ context.Context, args []string) error { return a.verifyReceipt(args[0], key) }),
	}
	command.Flags().StringVar(&key, "key", "",
		"the gate's `public key`, or a file with it (default from the data folder)")
	return command
}

func (a *app) verifyReceipt(path, givenKey string) error {
	key, err := a.publicKey(givenKey)
	if err != nil {
		return err
	}
	text, err := textfile.Read(path)
	if err != nil {
		return err
	}
	r, err := receipt.Verify(text, key)
	if err != nil {
		return fmt.Errorf("%s does not verify: %w", path, err)
	}
	say := func(id string, pairs ...any) { fmt.Fprintln(a.stdout, visible.Line(a.words().Say(id, pairs...))) }
	say("verify.valid")
	if err := terminal.Proposal(a.stdout, a.words(), r.Proposal); err != nil {
		return err
	}
	say("verify.proves", "Key", key, "Time", r.IssuedAt.Local().Format(terminal.TimeLayout))
	for _, decision := range r.Proposal.Decisions {
		if decision.Assertion == nil {
			say("verify.unsigned", "Name", decision.By, "Method", decision.Method)
			continue
		}
		// Verify has checked the assertion already, so only its origin is wanted here.
		origin, _ := assertion.Check(*decision.Assertion, decision.Digest, decision.Verdict)
		passkey := secret.ID(secret.Hash(string(decision.Assertion.CredentialID)))
		say("verify.signed", "Name", decision.By, "Origin", origin, "ID", passkey)
	}
	say("verify.limits")
	return nil
}
