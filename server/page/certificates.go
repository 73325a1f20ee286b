package page

import (
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/security"

	"github.com/vernier/vernier/server/browser"
)

// Security.setIgnoreCertificateErrors would accept every origin's certificate. These older commands, which
// the protocol's package no longer has, ask about each request.
var (
	overrideCertificateErrors = cdp.Command[certificateOverride, cdp.Empty]{Method: "Security.setOverrideCertificateErrors"}
	handleCertificateError    = cdp.Command[certificateAnswer, cdp.Empty]{Method: "Security.handleCertificateError"}
)

const (
	eventCertificateError = "Security.certificateError"
	certificateRemedy     = "; to accept the source's certificate, set source.ignore_https_errors (--ignore-https-errors)"
)

type certificateOverride struct {
	Override bool `json:"override"`
}

type certificateError struct {
	EventID    int64  `json:"eventId"`
	ErrorType  string `json:"errorType"`
	RequestURL string `json:"requestURL"`
}

type certificateAnswer struct {
	EventID int64  `json:"eventId"`
	Action  string `json:"action"`
}

func (p *Page) askAboutCertificates() []sent {
	return []sent{
		browser.Send(p.session, security.Enable, cdp.Empty{}),
		browser.Send(p.session, overrideCertificateErrors, certificateOverride{Override: true}),
	}
}

// answerCertificate accepts a bad certificate from the source's origin, its WebSockets included, and from no other.
func (w *watch) answerCertificate(asked certificateError) certificateAnswer {
	address := asked.RequestURL
	if rest, isSocket := strings.CutPrefix(address, "wss:"); isSocket {
		address = "https:" + rest
	}
	if originOf(address) == originOf(w.page.options.URL) {
		return certificateAnswer{EventID: asked.EventID, Action: "continue"}
	}
	w.refusedCertificates[originOf(address)] = asked.ErrorType
	return certificateAnswer{EventID: asked.EventID, Action: "cancel"}
}

// certificateFault is the error of an origin whose certificate was refused, or "". Chrome reports its requests as merely cancelled.
func (w *watch) certificateFault(address string) string {
	defer w.lock()()
	return w.refusedCertificates[originOf(address)]
}
