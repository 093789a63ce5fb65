// Package examples holds the files that av demo plays, and the incident that the docs walk through.
package examples

import "embed"

// Files holds each example's policies, cases, proposals and scripts. One with an actions.jsonl is a demo.
//
//go:embed */*.yaml */*.plan */*.jsonl */*.csv agency/*.json dispatch/*.py http/* kernel/*.py authorship/book.md
var Files embed.FS
