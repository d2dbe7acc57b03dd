// Package version says which build this is.
package version

import "runtime/debug"

// String returns the version that the Go tool stamped on the binary: the tag, or else one made from the commit.
func String() string {
	info, ok := debug.ReadBuildInfo()
	if !ok || info.Main.Version == "" {
		return "(devel)"
	}
	return info.Main.Version
}
