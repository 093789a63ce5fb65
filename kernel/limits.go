package kernel

// The bounds of SPEC section 1.
const (
	// MaxInt is the largest integer that every language's JSON reads exactly.
	MaxInt = 1<<53 - 1
	// MaxTime is the last millisecond of the year 9999, the end of RFC 3339.
	MaxTime = 253402300799999
	// MaxDepth keeps decoders, which recurse, far from the end of any stack.
	MaxDepth = 32
	// MaxName bounds ids, actors and kinds, which end up in keys and indexes.
	MaxName = 256
	// MaxEntries bounds State, which is held in memory, when callers invent
	// actors faster than entries expire.
	MaxEntries = 4_000_000
	// maxRoles bounds a credential, whose roles are in each of its Events.
	maxRoles = 16
	// sweepLimit is more than an ordinary Action adds, so expired entries drain.
	sweepLimit = 8
)

// overflow is the panic that Reduce turns into the code kernel.overflow.
type overflow struct{}

func (overflow) Error() string { return "kernel: integer outside ±(2^53−1)" }

func checked(n int64) int64 {
	if n > MaxInt || n < -MaxInt {
		panic(overflow{})
	}
	return n
}

// Add returns a+b. Inside Reduce, a result outside ±MaxInt rejects the Action.
func Add(a, b int64) int64 { return checked(checked(a) + checked(b)) }
