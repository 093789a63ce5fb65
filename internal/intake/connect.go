package intake

import (
	"errors"
	"net/netip"
	"slices"

	"github.com/agentvector/agentvector/internal/intake/hosts"
	"github.com/agentvector/agentvector/kernel"
)

// connect finds the address as a host of its own if a name should not lead there: because it
// is not on the public internet, or the policy blocks it.
func (f *finder) connect(args kernel.Value) error {
	name, err := hosts.Canonical(args.Get("host").Text())
	if err != nil {
		return err
	}
	ip, err := netip.ParseAddr(args.Get("address").Text())
	if err != nil {
		return errors.New("args.address must be an IP address")
	}
	blocked, dialled := f.Policy.Get("boundary").Get("blocked_hosts").Texts(), ip.WithZone("").Unmap()
	ip, private := hosts.Reached(dialled)
	if slices.Contains(blocked, dialled.String()) { // by its NAT64 form too
		ip = dialled
	}
	if f.visited++; slices.Contains(blocked, ip.String()) || private && (name != "localhost" || !ip.IsLoopback()) {
		f.addHost(ip.String(), false)
	}
	return nil
}
