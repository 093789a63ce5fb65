package intake

import (
	"errors"
	"net/netip"
	"slices"

	"github.com/agentvector/agentvector/internal/intake/hosts"
	"github.com/agentvector/agentvector/kernel"
)

// unrouted are further ranges that lead into a private network, or stand for an IPv4 address that may.
var unrouted = []netip.Prefix{netip.MustParsePrefix("0.0.0.0/8"), netip.MustParsePrefix("100.64.0.0/10"), netip.MustParsePrefix("198.18.0.0/15")}

var nat64 = netip.MustParsePrefix("64:ff9b::/96")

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
	if ip = ip.WithZone("").Unmap(); nat64.Contains(ip) {
		whole := ip.As16()
		ip = netip.AddrFrom4([4]byte(whole[12:]))
	}
	private := !ip.IsGlobalUnicast() || ip.IsPrivate() || slices.ContainsFunc(unrouted, func(p netip.Prefix) bool { return p.Contains(ip) })
	blocked := slices.Contains(f.Policy.Get("boundary").Get("blocked_hosts").Texts(), ip.String())
	if f.visited++; blocked || private && (name != "localhost" || !ip.IsLoopback()) {
		f.addHost(ip.String(), false)
	}
	return nil
}
