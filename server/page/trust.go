package page

import (
	"context"
	"crypto/x509"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"

	"github.com/chromedp/cdproto/network"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/browser"
)

// askForRobots asks for the one file that any crawler may have. It gives no cookie, and follows no redirect to another origin.
const askForRobots = `fetch('/robots.txt', {method: 'HEAD', mode: 'same-origin', credentials: 'omit'}).then(() => true, () => false)`

// TrustedChain has the browser connect to an https origin through a proxy, and gives the certificates by which it trusts it.
// One that it refuses is a LoadFailed problem. The chain is empty if the origin gave no answer of its own.
func TrustedChain(ctx context.Context, b *browser.Browser, proxy, origin string) ([]*x509.Certificate, error) {
	tab, err := b.NewTab(ctx, proxy)
	if err != nil {
		return nil, err
	}
	defer tab.Close()
	defer tab.Listen(nil)
	empty, err := newBlank(ctx, tab.Session)
	if err != nil {
		return nil, err
	}
	if err := browser.Send(tab.Session, network.Enable, network.EnableParams{}).Err(ctx); err != nil {
		return nil, err
	}
	var answered bool
	err = empty.runAt(ctx, origin, askForRobots, &answered)
	if exception, ok := errors.AsType[*thrown](err); ok {
		return nil, api.Problemf(api.LoadFailed, "%s", exception.message)
	} else if err != nil {
		return nil, err
	}
	known, err := browser.Call(ctx, tab.Session, network.GetCertificate, network.GetCertificateParams{Origin: origin})
	if err != nil {
		return nil, err
	}
	if cause := empty.lastFailure(); !answered && strings.Contains(cause, "ERR_CERT") {
		return nil, api.Problemf(api.LoadFailed, "%s did not load: %s%s", origin, cause, certificateRemedy)
	}
	return parseChain(known.TableNames)
}

func parseChain(encoded []string) (chain []*x509.Certificate, err error) {
	for _, each := range encoded {
		der, err := base64.StdEncoding.DecodeString(each)
		if err != nil {
			return nil, fmt.Errorf("a certificate from the browser: %w", err)
		}
		// Go reads fewer old roots than the browser does, and the rest of the chain serves without them.
		if certificate, unreadable := x509.ParseCertificate(der); unreadable == nil {
			chain = append(chain, certificate)
		}
	}
	return chain, nil
}
