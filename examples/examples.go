// Package examples holds the files that av demo plays, and the incident that the docs walk through.
package examples

import "embed"

// Files holds each example's policies, cases and proposals. One with an actions.jsonl is a demo.
//
//go:embed */*.yaml */*.jsonl
var Files embed.FS
