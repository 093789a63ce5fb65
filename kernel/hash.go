package kernel

import (
	"crypto/sha256"
	"encoding/hex"
)

// Hash is a SHA-256 digest. Each use has its own prefix (SPEC 6.1), so that one
// kind of thing can never pass for another.
type Hash [sha256.Size]byte

const (
	headerPrefix byte = iota
	bodyPrefix
	changesPrefix
	statePrefix
	valuePrefix
)

func (h Hash) String() string { return hex.EncodeToString(h[:]) }

// MarshalText writes the Hash in hexadecimal.
func (h Hash) MarshalText() ([]byte, error) { return []byte(h.String()), nil }

// UnmarshalText is the inverse of MarshalText.
func (h *Hash) UnmarshalText(text []byte) error {
	if len(text) != hex.EncodedLen(len(h)) {
		return hex.ErrLength
	}
	_, err := hex.Decode(h[:], text)
	return err
}

func hashOf[T string | []byte](prefix byte, data T) Hash {
	var stack [512]byte
	return sha256.Sum256(append(append(stack[:0], prefix), data...))
}

// Digest returns the hash of v in hexadecimal.
func (v Value) Digest() string { return hashOf(valuePrefix, v.enc).String() }
