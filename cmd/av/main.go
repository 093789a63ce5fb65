// Command av decides an agent's actions, and does the Steward's work.
package main

import (
	"os"

	"github.com/agentvector/agentvector/cmd/internal/av"
)

func main() { os.Exit(av.Main()) }
