//go:build !linux

package paths

// probe has no quick answer here, so every name is walked.
func probe(string) (linkless, exists bool) { return false, false }
