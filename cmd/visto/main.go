// Visto is a human-approval gate for actions that a language model proposes.
// Run `visto demo` to see it work, or `visto help` for the commands.
package main

import "github.com/visto/visto/internal/cli"

func main() { cli.Main() }
