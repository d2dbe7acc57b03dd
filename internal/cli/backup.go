package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/visto/visto/internal/datadir"
	"github.com/visto/visto/internal/visible"
)

func (a *app) backupCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "backup FILE",
		Short:   "Copy the SQLite database, also while serving",
		Example: "  visto backup visto-backup.db",
		Args:    takes(1, 1),
		RunE:    does(func(ctx context.Context, args []string) error { return a.backup(ctx, args[0]) }),
	}
}

func (a *app) backup(ctx context.Context, path string) error {
	if err := a.data.Backup(ctx, path); err != nil {
		return err
	}
	fmt.Fprintf(a.stderr, "Wrote %s. Restoring it also needs the signing key, %s: "+
		"keep a copy of that somewhere else.\n", path, a.data.KeyFile())
	return nil
}

const afterRestore = `Restored %s.
Whatever was open needs a fresh decision, and warns that it may already have run.
What happened after the backup is gone: revoke again any account, token, passkey, chat account or device
that was revoked since, and tell applications not to resend requests from that time, whose idempotency keys
are forgotten.
`

func (a *app) restoreCommand() *cobra.Command {
	var inPlace bool
	command := &cobra.Command{
		Use:   "restore [FILE]",
		Short: "Put a backup in place, and make all that was open need a fresh decision",
		Long: `Stop the service first. The present database is kept beside the restored one.
After restoring by other means, as with PostgreSQL, run this with --in-place.`,
		Example: "  visto restore visto-backup.db\n  visto restore --in-place",
		Args:    takes(0, 1),
		RunE:    does(func(ctx context.Context, files []string) error { return a.restore(ctx, files, inPlace) }),
	}
	command.Flags().BoolVar(&inPlace, "in-place", false, "the database has been restored already")
	return command
}

func (a *app) restore(ctx context.Context, files []string, inPlace bool) error {
	options := datadir.RestoreOptions{Secrets: a.secrets, Logger: a.logger()}
	var restored datadir.Restored
	var err error
	switch {
	case inPlace && len(files) == 0:
		err = a.data.RestoreInPlace(ctx, options)
	case !inPlace && len(files) == 1:
		restored, err = a.data.Restore(ctx, files[0], options)
	default:
		return usageError("give either a backup's file or --in-place")
	}
	// Even after an error, the operator needs to know where the old database went.
	for _, change := range restored.Undone {
		warning := fmt.Sprintf("Warning: this undoes %s for %s, at %s.", change.Event, change.Account, change.At)
		fmt.Fprintln(a.stderr, visible.Line(warning))
	}
	if restored.Replaced != "" {
		fmt.Fprintf(a.stderr, "The database that was there is now %s.\n", restored.Replaced)
	}
	if err != nil {
		return err
	}
	fmt.Fprintf(a.stderr, afterRestore, a.data.DatabaseName())
	return nil
}
