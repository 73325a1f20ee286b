package job

import (
	"cmp"
	"encoding/hex"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"
	"time"

	"golang.org/x/net/publicsuffix"

	"github.com/vernier/vernier/client/api"
)

// cookies are sent byte for byte, as a browser sends them. net/http would quote, strip or drop those with spaces, commas,
// quotes or accents, so its jar only chooses among them, and holds their names and values in hex.
type cookies struct{ jar *cookiejar.Jar }

func cookiesOf(state *api.StorageState) cookies {
	jar, _ := cookiejar.New(&cookiejar.Options{PublicSuffixList: publicsuffix.List}) // it has no failure
	for _, saved := range cmp.Or(state, &api.StorageState{}).Cookies {
		cookie := &http.Cookie{Name: inHex(saved.Name), Value: inHex(saved.Value), Path: saved.Path, Secure: saved.Secure || strings.HasPrefix(saved.URL, "https:")}
		if saved.Expires > 0 {
			const latest = 1 << 37 // Unix seconds; a time can hold it
			cookie.Expires = time.Unix(int64(min(saved.Expires, latest)), 0)
		}
		host, withSubdomains := strings.CutPrefix(saved.Domain, ".")
		if withSubdomains {
			cookie.Domain = host
		}
		if from, err := url.Parse(cmp.Or(saved.URL, "https://"+host+"/")); err == nil && isFirstParty(saved, from) {
			jar.SetCookies(from, []*http.Cookie{cookie})
		}
	}
	return cookies{jar}
}

// isFirstParty is false for a partitioned cookie that was set within another site. A crawler visits each page at the top.
func isFirstParty(saved api.Cookie, from *url.URL) bool {
	if saved.PartitionKey == "" {
		return true
	}
	top, err := url.Parse(saved.PartitionKey)
	return err == nil && !saved.HasCrossSiteAncestor && strings.HasSuffix("."+from.Hostname(), "."+top.Hostname())
}

// inHex is never empty, as a name in the jar may not be.
func inHex(text string) string { return "x" + hex.EncodeToString([]byte(text)) }

func fromHex(held string) string {
	text, _ := hex.DecodeString(held[1:]) // inHex wrote it
	return string(text)
}

// header is the Cookie header for an address, or "".
func (c cookies) header(address *url.URL) string {
	var pairs []string
	for _, cookie := range c.jar.Cookies(address) {
		if name := fromHex(cookie.Name); name == "" {
			pairs = append(pairs, fromHex(cookie.Value))
		} else {
			pairs = append(pairs, name+"="+fromHex(cookie.Value))
		}
	}
	return strings.Join(pairs, "; ")
}

// keep takes in the cookies that a response sets.
func (c cookies) keep(response *http.Response) {
	for _, line := range response.Header.Values("Set-Cookie") {
		pair, attributes, _ := strings.Cut(line, ";")
		name, value, named := strings.Cut(pair, "=")
		if !named {
			name, value = "", name
		}
		name, value = strings.Trim(name, " \t"), strings.Trim(value, " \t")
		if cookie, err := http.ParseSetCookie(inHex(name) + "=" + inHex(value) + ";" + attributes); err == nil && name+value != "" {
			c.jar.SetCookies(response.Request.URL, []*http.Cookie{cookie})
		}
	}
}
