package kernel

import (
	"crypto/sha256"
	"encoding/binary"
	"iter"
	"slices"
	"strings"
)

// State is one ordered map from keys to Values, policy included. It is
// immutable, and safe to share: a changed State shares the rest with the old one.
// It begins with [NewState].
type State struct{ *contents }

// contents is never changed once a State has it.
type contents struct {
	domains []*Domain
	entries *tree
	// Derived from the entries: their keys in order of expiry, the policy
	// compiled, and a bit for each Rare prefix that none of them has.
	expiry *tree
	rules  *rules
	vacant uint64
}

// Change puts a Value at a key, or deletes the key if the Value is absent.
type Change struct {
	Key   string `json:"key"`
	Value Value  `json:"value,omitzero"`
}

// NewState returns the empty State of a kernel that knows these Domain Laws.
func NewState(domains ...*Domain) State {
	return State{&contents{domains: domains, entries: new(tree), expiry: new(tree), vacant: 1<<len(rarities) - 1}}
}

// Key joins the parts of a key, escaping each so that no name can pose as two.
func Key(parts ...string) string {
	var stack [96]byte
	key := stack[:0]
	for i, part := range parts {
		if i > 0 {
			key = append(key, '/')
		}
		if strings.IndexByte(part, '/') >= 0 || strings.IndexByte(part, '%') >= 0 {
			part = keyEscaper.Replace(part)
		}
		key = append(key, part...)
	}
	return string(key)
}

// Unescape returns the name that one part of a key stands for.
func Unescape(part string) string { return keyUnescaper.Replace(part) }

var (
	keyEscaper   = strings.NewReplacer("%", "%25", "/", "%2F")
	keyUnescaper = strings.NewReplacer("%25", "%", "%2F", "/")
)

// Apply returns the State after the changes, without judging them. It fails if
// they hold a policy that does not compile.
func (s State) Apply(changes []Change) (State, error) {
	rules := s.rules
	for _, c := range changes {
		if c.Key == PolicyKey {
			var fault *Fault
			if rules, fault = compile(s.domains, c.Value); fault != nil {
				return State{}, fault
			}
		}
	}
	return s.apply(lastOfEach(slices.Clone(changes)), rules), nil
}

// apply takes changes that are in key order, with no key twice, and the policy as it is after them.
func (s State) apply(changes []Change, rules *rules) State {
	if len(changes) == 0 && rules == s.rules {
		return s
	}
	var index []Change
	for _, c := range changes {
		if was, now := expiresAt(s.entries.get(c.Key)), expiresAt(c.Value); was != now {
			if was != 0 {
				index = append(index, Change{Key: expiryKey(was, c.Key)})
			}
			if now != 0 {
				index = append(index, Change{expiryKey(now, c.Key), emptyMap})
			}
		}
	}
	next := State{&contents{s.domains, s.entries.with(changes), s.expiry.with(lastOfEach(index)), rules, 0}}
	next.vacant = next.vacantAfter(changes, s.vacant)
	return next
}

// lastOfEach sorts changes by key, in place, and keeps the last for each.
func lastOfEach(changes []Change) []Change {
	slices.SortStableFunc(changes, func(a, b Change) int { return strings.Compare(a.Key, b.Key) })
	last := changes[:0]
	for i, c := range changes {
		if i+1 == len(changes) || changes[i+1].Key != c.Key {
			last = append(last, c)
		}
	}
	return last
}

// expiresAt returns the time from which an entry is gone, or 0 for never (SPEC 4.3).
func expiresAt(v Value) int64 { return max(v.Get("expires").Int(), 0) }

func expiryKey(at int64, key string) string {
	return string(binary.BigEndian.AppendUint64(make([]byte, 0, 8), uint64(at))) + key
}

// expired returns the first few keys that are gone at the time now.
func (s State) expired(now int64) (keys []string) {
	if s.expiry.size == 0 {
		return nil
	}
	s.expiry.ascend("", func(k string, _ Value) bool {
		if int64(binary.BigEndian.Uint64([]byte(k[:8]))) > now {
			return false
		}
		keys = append(keys, k[8:])
		return len(keys) < sweepLimit
	})
	return keys
}

// Get returns the entry at a key, whether or not it has expired.
func (s State) Get(key string) Value { return s.entries.get(key) }

// Kind returns the kind of Action that the policy has by that name, or nil.
func (s State) Kind(name string) *Kind {
	if s.contents == nil {
		return nil
	}
	return s.rules.kind(name)
}

// Scan ranges in order over the entries whose keys have the prefix, expired ones too.
func (s State) Scan(prefix string) iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		s.entries.ascend(prefix, func(key string, v Value) bool {
			return strings.HasPrefix(key, prefix) && yield(key, v)
		})
	}
}

// count returns how many entries Scan would give, in logarithmic time.
func (s State) count(prefix string) int {
	return s.entries.before(prefix+"\xff") - s.entries.before(prefix) // no UTF-8 holds 0xff
}

// DigestState hashes the entries of a State, which come in key order (SPEC 6.5).
func DigestState(entries iter.Seq2[string, Value]) Hash {
	h := sha256.New()
	h.Write([]byte{statePrefix})
	for key, value := range entries {
		h.Write(Of(key).Encode())
		h.Write(value.Encode())
	}
	return Hash(h.Sum(nil))
}
