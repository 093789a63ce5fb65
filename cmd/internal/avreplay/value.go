package avreplay

import (
	"fmt"

	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/replay"
)

// entry is a replay.Entry as JSON.
type entry struct {
	Key    string       `json:"key"`
	Value  kernel.Value `json:"value,omitzero"`
	Writes int64        `json:"writes,omitzero"`
	By     []int64      `json:"by,omitempty"`
}

// writers names the Events that made an entry so.
func writers(e replay.Entry) string {
	list := cli.Numbers(e.By)
	switch {
	case e.Writes == 1:
		return "put by Event " + list
	case e.Writes > int64(len(e.By)):
		return fmt.Sprintf("put by %d Events, the last of them %s; log --changed lists them all", e.Writes, list)
	}
	return "put by Events " + list
}
