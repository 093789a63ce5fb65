package hooks

import (
	"context"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/modules/vigil"
)

// monitor reports the readings of this machine that the policy's gates use.
type monitor struct {
	mu       sync.Mutex
	reported map[string]time.Time
}

// report renews each reading that has reached half the age that some gate allows.
// One that this machine cannot take is never reported, and its gate stays closed.
func (m *monitor) report(ctx context.Context, k *agentvector.Kernel, policy kernel.Value) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, checks := range policy.Get("observation").Get("gates").Entries() {
		for _, check := range checks.Items() {
			// Round drops the monotonic clock, which stands still while the machine sleeps.
			name, now := check.Get("reading").Text(), time.Now().Round(0)
			if now.Sub(m.reported[name]).Milliseconds() < check.Get("max_age").Int()/2 {
				continue
			}
			value, taken := measure(name, policy.Get("workspace").Text())
			if !taken {
				continue
			}
			args := agentvector.Args{"reading": name, "value": math.Round(value*1000) / 1000}
			if _, err := k.Propose(ctx, agentvector.Proposal{Actor: vigil.Monitor, Kind: "observation.report", Args: args}); err != nil {
				return err
			}
			if m.reported == nil {
				m.reported = map[string]time.Time{}
			}
			m.reported[name] = now
		}
	}
	return nil
}

// measure takes a reading, in GB or °C.
func measure(reading, workspace string) (value float64, taken bool) {
	switch reading {
	case "disk_free":
		var disk syscall.Statfs_t
		err := syscall.Statfs(workspace, &disk)
		return float64(disk.Bavail) * float64(disk.Bsize) / 1e9, err == nil
	case "memory_free":
		kib, taken := numberIn("/proc/meminfo", "MemAvailable:")
		return kib * 1024 / 1e9, taken
	case "temperature":
		zones, _ := filepath.Glob("/sys/class/thermal/thermal_zone*/temp")
		chips, _ := filepath.Glob("/sys/class/hwmon/hwmon*/temp*_input")
		for _, sensor := range append(zones, chips...) {
			if milli, found := numberIn(sensor, ""); found && (!taken || milli/1000 > value) {
				value, taken = milli/1000, true
			}
		}
	}
	return value, taken
}

// numberIn returns the number that follows a label in a file.
func numberIn(file, label string) (float64, bool) {
	text, _ := os.ReadFile(file)
	_, rest, _ := strings.Cut(string(text), label)
	for word := range strings.FieldsSeq(rest) {
		n, err := strconv.ParseFloat(word, 64)
		return n, err == nil
	}
	return 0, false
}
