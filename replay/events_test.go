package replay

import (
	"testing"

	"github.com/agentvector/agentvector/internal/ledger"
)

func TestALengthHasOneEncoding(t *testing.T) {
	for batch, sound := range map[string]bool{"\x01a": true, "\x81\x00a": false} {
		for _, err := range ledger.Batch(batch).Records() {
			if (err == nil) != sound {
				t.Errorf("%q gives %v", batch, err)
			}
		}
	}
}

func TestEmptyRecordsGetNoRoom(t *testing.T) {
	p := page{batch: make(ledger.Batch, 100*minEvent)}
	if p.decode(); p.bad == nil || cap(p.events) > 100 {
		t.Errorf("got %v, and room for %d Events", p.bad, cap(p.events))
	}
}
