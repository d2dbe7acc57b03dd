package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/visto/visto/internal/config"
	"github.com/visto/visto/internal/visible"
)

func (a *app) initCommand() *cobra.Command {
	var tools string
	command := &cobra.Command{
		Use:     "init",
		Short:   "Write a commented visto.yaml to start from",
		Example: "  visto init\n  visto init --from-tools tools.json",
		Args:    takes(0, 0),
		RunE:    does(func(context.Context, []string) error { return a.writeConfig(tools) }),
	}
	command.Flags().StringVar(&tools, "from-tools", "", "list the tools in this JSON `file`, an OpenAI-style tools array, for the chat proxy")
	return command
}

func (a *app) writeConfig(toolsFile string) error {
	path, text := cmp.Or(a.configPath(), defaultConfig), config.Starter
	notes := []string{"Wrote " + path + ". Look it over, then run `visto check`."}
	if toolsFile != "" {
		tools, err := a.givenArguments(nil, toolsFile)
		if err != nil {
			return err
		}
		var setAside []string
		if text, setAside, err = config.FromTools(tools); err != nil {
			return fmt.Errorf("%s: %w", toolsFile, err)
		}
		notes = append(setAside, notes...)
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644) //nolint:gosec // it names secrets, and holds none
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists already, and was left as it is: name another file with --config", path)
	} else if err != nil {
		return err
	}
	_, err = file.Write(text)
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	fmt.Fprintln(a.stderr, visible.Prose(strings.Join(notes, "\n")))
	if _, err := a.readConfig(path); err != nil {
		return fmt.Errorf("it needs mending first:\n%w", err)
	}
	return nil
}
