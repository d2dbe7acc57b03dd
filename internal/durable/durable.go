// Package durable writes files that survive a crash whole or not at all.
package durable

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
)

// ErrUnsynced means that the file is in place, but a power cut might undo that.
var ErrUnsynced = errors.New("the file was written, but its folder could not be synced")

// WriteFile replaces the file at path with one that only its owner can read,
// making its folder if need be. A crash may leave a hidden temporary file.
func WriteFile(path string, data []byte) error {
	folder := filepath.Dir(path)
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	temporary, err := os.CreateTemp(folder, ".writing-*")
	if err != nil {
		return err
	}
	_, writeErr := temporary.Write(data)
	// The data must be on the disk before the file has its name, or a power cut could leave it there empty.
	if err := errors.Join(writeErr, temporary.Sync(), temporary.Close()); err != nil {
		return errors.Join(err, os.Remove(temporary.Name()))
	}
	if err := os.Rename(temporary.Name(), path); err != nil {
		return errors.Join(err, os.Remove(temporary.Name()))
	}
	if err := syncFolder(folder); err != nil {
		return errors.Join(ErrUnsynced, err)
	}
	return nil
}

// Move syncs a finished file and renames it. After a crash, the new name has the whole file or is as it was.
func Move(from, to string) error {
	file, err := os.OpenFile(from, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	if err := errors.Join(file.Sync(), file.Close()); err != nil {
		return err
	}
	if err := os.Rename(from, to); err != nil {
		return err
	}
	return syncFolder(filepath.Dir(to))
}

func syncFolder(path string) error {
	if runtime.GOOS == "windows" {
		return nil // Windows cannot sync a folder.
	}
	folder, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}
