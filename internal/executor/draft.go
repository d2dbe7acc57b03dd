// Package executor performs the approved calls of the actions in visto.yaml.
// There is no executor for a shell: a proposal's text is only ever data.
package executor

import (
	"context"
	"encoding/json"
	"errors"
	"path/filepath"

	"github.com/visto/visto"
	"github.com/visto/visto/internal/durable"
)

// DraftPrepared is the status in a draft's output.
const DraftPrepared = "draft_prepared_locally"

// A Draft writes a call's arguments to a file, and sends nothing.
type Draft struct{ Folder string }

// DraftOutput is what a Draft gives back.
type DraftOutput struct {
	Status string `json:"status"`
	Path   string `json:"path"`
}

// Run writes the file. Its name is the proposal's id, so a model cannot choose the path.
func (d Draft) Run(_ context.Context, call visto.Call[json.RawMessage]) (any, error) {
	path := filepath.Join(d.Folder, call.ID+".json")
	err := durable.WriteFile(path, call.Arguments)
	if errors.Is(err, durable.ErrUnsynced) {
		return nil, err // The file is there but may not last, so the outcome is unknown.
	}
	if err != nil {
		return nil, visto.NoEffect(err)
	}
	return DraftOutput{Status: DraftPrepared, Path: path}, nil
}
