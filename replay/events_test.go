package replay

import (
	"encoding/binary"
	"fmt"
	"strings"
	"testing"

	"github.com/agentvector/agentvector/internal/ledger"
	"github.com/agentvector/agentvector/kernel"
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

func TestAFloodOfChangesIsRefusedBeforeItIsRead(t *testing.T) {
	hash := "\xc4\x20" + strings.Repeat("\x00", 32)
	erased := "\x93\x97\x01\x01\xa5allow\xa1a" + hash + hash + hash + "\x92\x02\xc4\x00"
	record := binary.BigEndian.AppendUint32([]byte(erased+"\xdd"), kernel.MaxEntries+1)
	if _, err := kernel.DecodeEvent(append(record, make([]byte, kernel.MaxEntries+1)...)); !strings.Contains(fmt.Sprint(err), "longer than") {
		t.Errorf("got %v", err)
	}
}

func TestEmptyRecordsGetNoRoom(t *testing.T) {
	p := page{batch: make(ledger.Batch, 100*minEvent)}
	if p.decode(); p.bad == nil || cap(p.events) > 100 {
		t.Errorf("got %v, and room for %d Events", p.bad, cap(p.events))
	}
}
