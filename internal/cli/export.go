package cli

import (
	"bufio"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"iter"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"github.com/visto/visto/internal/auditlog"
	"github.com/visto/visto/internal/exactjson"
	"github.com/visto/visto/internal/store"
	"github.com/visto/visto/internal/visible"
)

type records = iter.Seq2[auditlog.Record, error]

func (a *app) exportCommand() *cobra.Command {
	var format string
	command := &cobra.Command{
		Use:     "export",
		Short:   "Print the whole log, with arguments, decisions and results",
		Example: "  visto audit export > log.jsonl\n  visto audit export --format csv > log.csv",
		Args:    takes(0, 0),
		RunE: does(func(ctx context.Context, _ []string) error {
			write := map[string]func(io.Writer, records) error{"jsonl": writeJSONLines, "csv": writeCSV}[strings.ToLower(format)]
			if write == nil {
				return misuse("--format must be jsonl or csv")
			}
			return a.inspect(ctx, func(log store.Reader) error {
				out := bufio.NewWriter(a.stdout)
				return errors.Join(write(out, log.Log(ctx)), out.Flush())
			})
		}),
	}
	command.Flags().StringVar(&format, "format", "jsonl", "jsonl, which can be verified, or csv for a spreadsheet")
	completeFlag(command, "format", "jsonl", "csv")
	return command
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
	if err := table.Write(strings.Fields("seq at event proposal action revision digest state actor actor_kind method details hash")); err != nil {
		return err
	}
	for r, err := range log {
		if err != nil {
			return err
		}
		cells := []string{
			strconv.FormatInt(r.Seq, 10), r.At, string(r.Event), r.Proposal, r.Action, strconv.Itoa(r.Revision), r.Digest,
			string(r.State), r.Actor, string(r.ActorKind), r.Method, string(r.Details), r.Hash,
		}
		for i, cell := range cells {
			cells[i] = spreadsheetText(cell)
		}
		if err := table.Write(cells); err != nil {
			return err
		}
	}
	table.Flush()
	return table.Error()
}

// spreadsheetText keeps a cell from being run as a formula. Where the list
// separator is a semicolon, as in Spain and Brazil, one inside a cell would
// start another, so it is escaped the way JSON escapes it.
func spreadsheetText(cell string) string {
	cell = strings.ReplaceAll(visible.Line(cell), ";", `\u003b`)
	if strings.IndexAny(strings.TrimSpace(cell), "=+-@") == 0 {
		return "'" + cell
	}
	return cell
}

func readExport(in io.Reader) records {
	return func(yield func(auditlog.Record, error) bool) {
		decoder := jsontext.NewDecoder(in)
		for {
			var record auditlog.Record
			// A field that the hash does not cover must not ride along.
			err := json.UnmarshalDecode(decoder, &record, json.RejectUnknownMembers(true))
			if err != nil && !errors.Is(err, io.EOF) {
				yield(record, fmt.Errorf("%w (only the jsonl format can be verified)", exactjson.Explain(err)))
			}
			if err != nil || !yield(record, nil) {
				return
			}
		}
	}
}
