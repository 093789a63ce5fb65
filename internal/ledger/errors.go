package ledger

import (
	"errors"
	"fmt"
	"strings"

	"github.com/cockroachdb/pebble/v2"

	"github.com/agentvector/agentvector/internal/ledger/disk"
)

// Errors about a store.
var (
	ErrNoStore = errors.New("there is no store")
	ErrExists  = errors.New("there is already a store")
	ErrLocked  = disk.ErrLocked
	ErrClosed  = errors.New("the store is closed")
	ErrFailed  = disk.ErrFailed
	// ErrNoDomain is no fault of the store's.
	ErrNoDomain = errors.New("this program lacks the store's Domain Law")
	// ErrNode comes from Open: to decide alone would fork the cluster's log.
	ErrNode = errors.New("the store is a node of a cluster, and is not running")
	// ErrBehind and ErrDiverged say how a replica's log compares with another.
	ErrBehind   = errors.New("the log ends too soon")
	ErrDiverged = errors.New("the log is not the cluster's")
)

// Errors about a Request. After all but ErrUnknown, nothing was recorded.
var (
	ErrInvalid         = errors.New("invalid proposal")
	ErrIDReused        = errors.New("the id was already used for a different proposal")
	ErrUnauthenticated = errors.New("no valid token")
	ErrForbidden       = errors.New("the token does not permit this")
	// ErrStale means that intake must be done again, under the policy now in force.
	ErrStale = errors.New("the policy has changed")
	// ErrBusy and ErrUnavailable pass with time.
	ErrBusy        = errors.New("overloaded, so nothing was recorded")
	ErrUnavailable = errors.New("unavailable, so nothing was recorded")
	// ErrUnknown means that the decision may or may not have been recorded.
	ErrUnknown = errors.New("the outcome is unknown")
)

var (
	errNotLeading = fmt.Errorf("%w: this node does not lead the cluster", ErrUnavailable)
	errDeposed    = errors.New("the leader lost its place before a majority answered")
	// ErrBadToken is ErrUnauthenticated for a token that was given.
	ErrBadToken = fmt.Errorf("%w: this one is unknown, revoked or expired; a Steward makes one with av token create", ErrUnauthenticated)
	// ErrNotAToken is ErrUnauthenticated for text that could be none.
	ErrNotAToken = fmt.Errorf("%w: a token is avk_ and 48 hexadecimal digits, alone, as av token create prints it", ErrUnauthenticated)
)

// IsDamage reports whether an error comes of a store's file that fails its checksums, or is missing.
func IsDamage(err error) bool {
	return err != nil && (errors.Is(err, disk.ErrDamaged) || pebble.IsCorruptionError(err))
}

// Cause returns the first line of an error of Pebble's, whose others are for its authors.
func Cause(err error) string {
	line, _, _ := strings.Cut(strings.TrimSpace(err.Error()), "\n")
	return line
}

// errDamagedState is an entry of the stored State that is no Value.
var errDamagedState = errors.New("the stored State is damaged")

// Unknown returns the error for a caller that cannot know what was decided.
func Unknown(cause error) error {
	return fmt.Errorf("%w, so do not act: %w", ErrUnknown, cause)
}
