package hosts

import (
	"net/netip"
	"slices"
)

// unrouted are further ranges that lead into a private network, or stand for an IPv4 address that may.
var unrouted = []netip.Prefix{netip.MustParsePrefix("0.0.0.0/8"), netip.MustParsePrefix("100.64.0.0/10"), netip.MustParsePrefix("198.18.0.0/15")}

var nat64 = netip.MustParsePrefix("64:ff9b::/96")

// Reached returns the address that a connection to ip ends at, and whether that is off the public internet.
func Reached(ip netip.Addr) (_ netip.Addr, private bool) {
	if ip = ip.WithZone("").Unmap(); nat64.Contains(ip) {
		whole := ip.As16()
		ip = netip.AddrFrom4([4]byte(whole[12:]))
	}
	return ip, !ip.IsGlobalUnicast() || ip.IsPrivate() || slices.ContainsFunc(unrouted, func(p netip.Prefix) bool { return p.Contains(ip) })
}
