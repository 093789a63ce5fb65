// Package cmd holds the programs av and avreplay, and the tests that drive them as a user does.
package cmd
