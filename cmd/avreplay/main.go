// Command avreplay verifies and reads the log of a store.
package main

import (
	"os"

	"github.com/agentvector/agentvector/cmd/internal/avreplay"
)

// Package cmd would link the other program too, and initialise it at every start.
func main() { os.Exit(avreplay.Main()) }
