// Command avreplay verifies and reads the log of a store.
package main

import (
	"os"

	"github.com/agentvector/agentvector/cmd/internal/avreplay"
)

func main() { os.Exit(avreplay.Main()) }
