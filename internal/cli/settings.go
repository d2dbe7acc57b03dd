package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/visto/visto"
	"github.com/visto/visto/internal/config"
	"github.com/visto/visto/internal/lang"
	"github.com/visto/visto/internal/service"
	"github.com/visto/visto/internal/store"
	"github.com/visto/visto/postgres"
	"github.com/visto/visto/sqlite"
)

const defaultConfig = "visto.yaml"

// An environment holds the variables that the command reads. No other place in the package reads any.
type environment struct {
	data, config, databaseURL, keyFile string

	server, token string
	tokenIsSet    bool // An empty VISTO_TOKEN is not the same as none.

	providerKey, providerURL, model string

	// configFolder is the user's own, where logins are kept. It is empty if they have no home.
	configFolder string
	// language is that of the locale, if Visto speaks it.
	language  string
	gcIsTuned bool

	// getenv is only for the variables that a configuration names.
	getenv func(string) string
}

func readEnvironment(lookup func(string) (string, bool)) environment {
	getenv := func(name string) string {
		value, _ := lookup(name)
		return value
	}
	token, tokenIsSet := lookup("VISTO_TOKEN")
	preferred, _, _ := strings.Cut(getenv("LANGUAGE"), ":")
	locale := cmp.Or(getenv("LC_ALL"), getenv("LC_MESSAGES"), getenv("LANG"))
	return environment{
		data:         getenv("VISTO_DATA"),
		config:       getenv("VISTO_CONFIG"),
		databaseURL:  strings.TrimSpace(getenv("VISTO_DATABASE_URL")),
		keyFile:      getenv("VISTO_SIGNING_KEY_FILE"),
		server:       getenv("VISTO_SERVER"),
		token:        strings.TrimSpace(token),
		tokenIsSet:   tokenIsSet,
		providerKey:  getenv("MANDAPI_API_KEY"),
		providerURL:  getenv("MANDAPI_BASE_URL"),
		model:        getenv("MANDAPI_MODEL"),
		configFolder: userConfigFolder(getenv),
		language:     cmp.Or(lang.Match(preferred), lang.Match(locale)),
		gcIsTuned:    getenv("GOGC") != "",
		getenv:       getenv,
	}
}

// userConfigFolder is [os.UserConfigDir] for a given environment. It returns "" where that fails.
func userConfigFolder(getenv func(string) string) string {
	home, xdg := getenv("HOME"), getenv("XDG_CONFIG_HOME")
	switch {
	case runtime.GOOS == "windows":
		return getenv("AppData")
	case runtime.GOOS == "darwin" && home != "":
		return filepath.Join(home, "Library", "Application Support")
	case runtime.GOOS == "darwin":
		return ""
	case filepath.IsAbs(xdg):
		return xdg
	case xdg == "" && home != "":
		return filepath.Join(home, ".config")
	}
	return ""
}

func (e environment) secrets() []string {
	secrets := []string{e.providerKey}
	if e.databaseURL == "" {
		return secrets
	}
	// A password that is also the user's name, as in postgres:postgres, hides nothing.
	database, err := pgconn.ParseConfig(e.databaseURL)
	if err == nil && database.Password != database.User {
		secrets = append(secrets, database.Password)
	}
	return secrets
}

func (a *app) dataPath(name string) string {
	return filepath.Join(cmp.Or(a.flags.data, a.env.data, "visto-data"), name)
}

// dataFlag is for a command that is suggested.
func (a *app) dataFlag() string {
	if a.flags.data == "" {
		return ""
	}
	return fmt.Sprintf(" --data %q", a.flags.data)
}

func (a *app) keyFile() string {
	return cmp.Or(a.env.keyFile, a.dataPath("visto.key"))
}

func (a *app) sqliteFile() string { return a.dataPath("visto.db") }

func (a *app) database() visto.Database {
	if url := a.env.databaseURL; url != "" {
		return postgres.URL(url)
	}
	return sqlite.File(a.sqliteFile())
}

func (a *app) databaseName() string {
	if a.env.databaseURL != "" {
		return "PostgreSQL"
	}
	return "SQLite in " + a.dataPath("")
}

// makeDataFolder leaves the permissions of a folder that holds other things,
// such as ".", alone. Visto's files in it are private in any case.
func (a *app) makeDataFolder() error {
	folder := a.dataPath("")
	err := os.MkdirAll(folder, 0o700)
	if entries, _ := os.ReadDir(folder); err == nil && len(entries) == 0 {
		_ = os.Chmod(folder, 0o700) //nolint:gosec // a folder; it fails on a volume that is someone else's
	}
	if err != nil {
		return fmt.Errorf("cannot make the data folder: %w; choose another with --data", err)
	}
	return nil
}

// configPath returns "" for the built-in configuration.
func (a *app) configPath() string {
	if path := cmp.Or(a.flags.config, a.env.config); path != "" {
		return path
	}
	for _, name := range []string{defaultConfig, "visto.yml"} {
		if _, err := os.Lstat(name); !errors.Is(err, fs.ErrNotExist) {
			return name
		}
	}
	return ""
}

// loadConfig reads the configuration for a command that depends on all of it.
func (a *app) loadConfig() (config.Config, error) {
	path := a.configPath()
	if _, err := os.Stat(defaultConfig + ".txt"); err == nil && path == "" {
		return config.Config{}, fmt.Errorf("%s.txt is not read: rename it to %[1]s", defaultConfig)
	}
	return a.readConfig(path)
}

// readConfig reads the file at path, or the built-in configuration for "". With an error it still returns what it
// could read, for a command that needs only a setting or two.
func (a *app) readConfig(path string) (config.Config, error) {
	var loaded config.Config
	var err error
	if path == "" {
		loaded, err = config.Parse("built-in", config.Starter, a.env.getenv)
	} else {
		loaded, err = config.Load(path, a.env.getenv)
	}
	a.configLanguage = loaded.Language
	a.secrets = append(a.secrets, loaded.Secrets...)
	if err != nil {
		return loaded, err
	}
	return loaded, service.Check(loaded)
}

// serviceOptions prepares the data folder, and returns what every use of package service needs.
func (a *app) serviceOptions(loaded config.Config) (service.Options, error) {
	if err := cmp.Or(a.strayLog, a.makeDataFolder()); err != nil {
		return service.Options{}, err
	}
	return service.Options{
		Config:      loaded,
		Database:    a.database(),
		KeyFile:     a.keyFile(),
		DraftFolder: a.dataPath("drafts"),
		Secrets:     a.secrets,
		Logger:      a.logger(),
	}, nil
}

// announce is for what serve tells its operator. In a JSON log, each line is a record.
func (a *app) announce(format string, args ...any) {
	if a.flags.log != "json" {
		fmt.Fprintf(a.stderr, format, args...)
		return
	}
	for line := range strings.Lines(fmt.Sprintf(format, args...)) {
		if line = strings.TrimSpace(line); line != "" {
			a.logger().Info(line)
		}
	}
}

func (a *app) logger() *slog.Logger {
	if a.flags.log == "json" {
		return slog.New(slog.NewJSONHandler(a.stderr, nil))
	}
	return slog.New(slog.NewTextHandler(a.stderr, nil))
}

// checkDatabaseExists keeps a mistyped --data from passing for an empty database.
func (a *app) checkDatabaseExists() error {
	if _, err := os.Stat(a.sqliteFile()); err != nil && a.env.databaseURL == "" {
		return fmt.Errorf("there is no database at %s: give the data folder with --data, or set VISTO_DATABASE_URL", a.sqliteFile())
	}
	return nil
}

func (a *app) inspect(ctx context.Context, read func(store.Reader) error) error {
	if err := cmp.Or(a.strayLog, a.checkDatabaseExists()); err != nil {
		return err
	}
	reader, closeStore, err := store.Inspect(ctx, a.database())
	if err != nil {
		return err
	}
	return errors.Join(read(reader), closeStore())
}
