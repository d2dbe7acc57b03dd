package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/visto/visto/internal/config"
	"github.com/visto/visto/internal/lang"
	"github.com/visto/visto/internal/secret"
	"github.com/visto/visto/internal/service"
)

// A setting comes from a flag, else from a variable, else from the configuration file or a default.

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

func (a *app) secretSet() *secret.Set { return secret.NewSet(a.secrets...) }

func (a *app) words() lang.Words {
	return lang.In(cmp.Or(lang.Match(a.flags.language), a.env.language, a.configLanguage, "en"))
}

func (a *app) dataFolder() string { return cmp.Or(a.flags.data, a.env.data, "visto-data") }

// dataFlag repeats --data for a command that is suggested to the person.
func (a *app) dataFlag() string {
	if a.flags.data == "" {
		return ""
	}
	return fmt.Sprintf(" --data %q", a.flags.data)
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
	// These include the parser's problems, so that one run names them all.
	if problems := service.Check(loaded); problems != nil {
		return loaded, problems
	}
	return loaded, err
}

// serviceOptions prepares the data folder, and returns what every use of package service needs.
func (a *app) serviceOptions(loaded config.Config) (service.Options, error) {
	database, err := a.data.Prepare()
	if err != nil {
		return service.Options{}, err
	}
	return service.Options{
		Config:      loaded,
		Database:    database,
		KeyFile:     a.data.KeyFile(),
		DraftFolder: a.data.DraftFolder(),
		Secrets:     a.secrets,
		Logger:      a.logger(),
	}, nil
}
