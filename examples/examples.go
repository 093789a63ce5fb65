// Package examples holds the files that av demo plays, one folder for each Domain Law.
package examples

import "embed"

// Files holds DOMAIN/policy.yaml and DOMAIN/actions.jsonl.
//
//go:embed */policy.yaml */actions.jsonl
var Files embed.FS
