package ledger

import (
	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/bloom"
)

// tuned fits Pebble to a log, which is written once and mostly in order.
func tuned(opts *pebble.Options) *pebble.Options {
	// Memtables count against the cache, and the rest of it is for the id index's filters.
	opts.MemTableSize, opts.CacheSize = 8<<20, 32<<20
	if opts.ReadOnly {
		// A reader goes through the log once, and would only fill them with what it is done with.
		opts.CacheSize, opts.MaxOpenFiles = 4<<20, 74 // of which Pebble keeps 10 for what is no table
	}
	// Gathering them opens every table of the log, each time that the store is opened.
	opts.DisableTableStats = true
	// Most ids that are looked up are new.
	opts.Levels[0].FilterPolicy = bloom.FilterPolicy(10)
	// Neighbouring Events have much in common.
	opts.Levels[0].BlockSize = 16 << 10
	opts.ApplyCompressionSettings(func() pebble.DBCompressionSettings { return pebble.DBCompressionFastest })

	// Each compaction of the newest tables rewrites older ones, so there are fewer and larger.
	opts.L0CompactionThreshold, opts.L0StopWritesThreshold, opts.TargetFileSizes[0] = 12, 24, 4<<20
	// The spaces whose keys mostly rise get tables of their own, which State and the head do not drag into compactions.
	opts.Experimental.SpanPolicyFunc = func(start []byte) (_ pebble.SpanPolicy, end []byte, _ error) {
		for _, space := range []byte{eventSpace, followSpace, idSpace} {
			if len(start) == 0 || start[0] <= space {
				return pebble.SpanPolicy{}, []byte{space + 1}, nil
			}
		}
		return pebble.SpanPolicy{}, nil, nil
	}
	return opts
}
