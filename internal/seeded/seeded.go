// Package seeded makes property tests repeat exactly. Only tests import it.
package seeded

import (
	"flag"
	"os"
	"testing"
)

// Main runs a package's tests with a fixed seed. To explore, pass -rapid.seed=0.
func Main(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}
