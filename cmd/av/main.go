// Command av decides an agent's actions, and does the Steward's work.
package main

import (
	"os"

	"github.com/agentvector/agentvector/cmd/internal/av"
)

// Package cmd would link the other program too, and initialise it at every start.
func main() { os.Exit(av.Main()) }
