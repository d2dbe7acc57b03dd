//go:build unix

package executor

import (
	"os/exec"
	"syscall"
)

// detach puts a program in its own process group, so that Ctrl-C does not stop it in the middle of a call. The program
// ends when its input closes.
func detach(command *exec.Cmd) { command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }
