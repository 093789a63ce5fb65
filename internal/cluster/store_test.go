package cluster

import (
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/raft"

	"github.com/agentvector/agentvector/internal/ledger/disk"
)

// Each step is checked on what a power cut would leave the moment that it returns.
func TestTheStoreKeepsRaftsContract(t *testing.T) {
	files := vfs.NewCrashableMem()
	s := must(openStore(files, "raft", true))(t)
	defer s.close()
	check(t, disk.SyncDir(files, ""))
	survives := func(want ...uint64) *store {
		t.Helper()
		after := must(openStore(files.CrashClone(vfs.CrashCloneCfg{}), "raft", false))(t)
		t.Cleanup(func() { _ = after.close() })
		var got []uint64
		for e, err := range after.entries(max(must(after.FirstIndex())(t), 1)) {
			check(t, err)
			got = append(got, e.Index)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Fatal(diff)
		}
		return after
	}
	entry := func(index uint64) *raft.Log { return &raft.Log{Index: index, Term: 2, Data: []byte{byte(index)}} }

	var e raft.Log
	if err := s.GetLog(1, &e); err != raft.ErrLogNotFound || must(s.GetUint64([]byte("k")))(t) != 0 || must(s.Get([]byte("k")))(t) != nil { //nolint:errorlint // as Raft compares it
		t.Errorf("an empty store gives %v", err)
	}
	check(t, s.StoreLogs([]*raft.Log{entry(1), entry(2), entry(3), entry(4), entry(5)}))
	if check(t, survives(1, 2, 3, 4, 5).GetLog(3, &e)); !cmp.Equal(&e, entry(3)) {
		t.Errorf("got %+v", e)
	}
	check(t, s.storeEarly([]*raft.Log{entry(6)}))
	check(t, s.synced())
	survives(1, 2, 3, 4, 5, 6)
	check(t, s.DeleteRange(5, 6))
	survives(1, 2, 3, 4)
	check(t, s.SetUint64([]byte("k"), 7))
	if must(survives(1, 2, 3, 4).GetUint64([]byte("k")))(t) != 7 {
		t.Error("a vote is lost")
	}
	check(t, s.save(snapshot{Index: 3, Term: 2}, false))
	check(t, s.DeleteRange(1, 3))
	survives(3, 4)
	check(t, s.save(snapshot{Index: 9, Term: 3}, true))
	if list := must(survives(9).List())(t); len(list) != 1 || list[0].Index != 9 {
		t.Errorf("the snapshots are %v", list)
	}
}

func TestAddresses(t *testing.T) {
	for text, want := range map[string]string{
		"Node-1.Example:7401": "node-1.example:7401", "[::1]:7": "[::1]:7",
		"": "", ":7401": "", "0.0.0.0:7401": "", "host": "", "host:0": "", "host:70000": "", "host:07": "", "https://host:7401": "",
	} {
		if got, _ := checkAddress(text); got != want {
			t.Errorf("%q is read as %q, want %q", text, got, want)
		}
	}
}
