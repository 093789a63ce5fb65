//go:build !linux

package confine

import (
	"context"
	"errors"
)

var errPlatform = errors.New("cannot confine: that needs Linux; run the agent in a Linux virtual machine, or use av install for the hook alone")

// Describe refuses, as Run does.
func Describe(context.Context, string, Options) ([]Line, error) { return nil, errPlatform }

// Run refuses, since nothing here could enforce the boundary.
func Run(context.Context, string, Options) (int, error) { return 0, errPlatform }

// Init refuses, as Run does.
func Init(Options) (int, error) { return 0, errPlatform }
