// Package version names this build.
package version

import "runtime/debug"

// release is set by the linker in images and release archives.
var release string

// String returns the release, or else the version that the Go toolchain recorded.
func String() string {
	if release != "" {
		return release
	}
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Version != "" {
		return build.Main.Version
	}
	return "(devel)"
}
