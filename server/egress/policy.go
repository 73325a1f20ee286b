package egress

import (
	"fmt"
	"net"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/vernier/vernier/client/api"
)

// Policy decides where pages may connect. The zero Policy allows public addresses only.
type Policy struct {
	offline bool
	rules   []rule
}

// rule is one entry of --allow: a name or some ranges, on one port or (0) on all.
type rule struct {
	name   string
	ranges []netip.Prefix
	port   uint16
}

var hostName = regexp.MustCompile(`^[a-z0-9_-]+(\.[a-z0-9_-]+)*$`)

// NewPolicy reads the entries of --allow: hosts, host:port, CIDRs, "loopback" and "private", which includes loopback.
func NewPolicy(allow []string, offline bool) (Policy, error) {
	policy := Policy{offline: offline}
	for _, entry := range allow {
		if entry = strings.TrimSpace(entry); entry == "" {
			continue
		}
		parsed, ok := parseRule(entry)
		if !ok {
			return Policy{}, fmt.Errorf("--allow %q: give a host, host:port, a CIDR such as 10.0.0.0/8, loopback or private, with no scheme or path", entry)
		}
		policy.rules = append(policy.rules, parsed)
	}
	return policy, nil
}

func parseRule(entry string) (parsed rule, ok bool) {
	if prefix, err := netip.ParsePrefix(entry); err == nil {
		return rule{ranges: []netip.Prefix{prefix}}, true
	}
	if host, port, err := net.SplitHostPort(entry); err == nil {
		number, err := strconv.ParseUint(port, 10, 16)
		if err != nil || number == 0 {
			return rule{}, false
		}
		entry, parsed.port = host, uint16(number)
	}
	host := canonicalHost(strings.Trim(entry, "[]"))
	address, err := netip.ParseAddr(host)
	switch {
	case err == nil:
		address = destination(address)
		parsed.ranges = []netip.Prefix{netip.PrefixFrom(address, address.BitLen())}
	case host == "private":
		parsed.ranges = privateRanges
	case host == "loopback" || host == "localhost":
		parsed.ranges = loopbackRanges
	default:
		parsed.name = host
		return parsed, hostName.MatchString(host)
	}
	return parsed, true
}

func (r rule) hasPort(port uint16) bool { return r.port == 0 || r.port == port }

// refusal says why a page that asked for host may not connect to the address that it resolved to, or is nil.
func (p Policy) refusal(host string, to netip.AddrPort) *api.Problem {
	address := destination(to.Addr())
	switch {
	case within(forbiddenRanges, address):
		return api.Problemf(api.Blocked, "%s is a link-local, multicast or metadata address, which no page may reach, whatever --allow says",
			joinPort(host, to.Port()))
	case slices.ContainsFunc(p.rules, func(r rule) bool { return r.hasPort(to.Port()) && (r.name == host || within(r.ranges, address)) }):
		return nil
	case within(loopbackRanges, address):
		return needsAllow(host, to.Port(), "is on the service's own machine")
	case within(privateRanges, address):
		return needsAllow(host, to.Port(), "is a private address")
	case p.offline:
		return offlineRefusal(host, to.Port())
	}
	return nil
}

// mayLookUp is false where no answer from DNS could be allowed. Offline, the question itself would be a leak.
func (p Policy) mayLookUp(host string, port uint16) bool {
	beyondLoopback := func(prefix netip.Prefix) bool { return !within(loopbackRanges, prefix.Addr()) || prefix.Bits() < 8 }
	return !p.offline || slices.ContainsFunc(p.rules, func(r rule) bool {
		return r.hasPort(port) && (r.name == host || slices.ContainsFunc(r.ranges, beyondLoopback))
	})
}

func offlineRefusal(host string, port uint16) *api.Problem {
	return needsAllow(host, port, "is out of reach because the service runs --offline")
}

func needsAllow(host string, port uint16, why string) *api.Problem {
	return api.Problemf(api.Blocked, "%[1]s %[2]s; to let pages reach it, start vernierd with --allow %[1]s", joinPort(host, port), why)
}

func joinPort(host string, port uint16) string {
	return net.JoinHostPort(host, strconv.Itoa(int(port)))
}
