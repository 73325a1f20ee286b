package page

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/chromedp/cdproto/target"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/client/bundle"
	"github.com/vernier/vernier/server/browser"
)

// restoreDatabases fills IndexedDB from a second tab of the page's context, so that all is stored before the page begins.
func (p *Page) restoreDatabases(ctx context.Context, origins []api.OriginStorage) error {
	if !slices.ContainsFunc(origins, func(saved api.OriginStorage) bool { return len(saved.IndexedDB) > 0 }) {
		return nil
	}
	second, err := p.tab.Beside(ctx)
	if err != nil {
		return err
	}
	defer browser.Send(p.browser.Session, target.CloseTarget, target.CloseTargetParams{TargetID: target.ID(second.Frame)})
	defer second.Listen(nil)
	empty, err := newBlank(ctx, second.Session)
	if err != nil {
		return err
	}
	for i, saved := range origins {
		if len(saved.IndexedDB) == 0 {
			continue
		}
		// As a literal, a member called __proto__ would not be data.
		script := fmt.Sprintf("{%s\nrestoreDatabases(JSON.parse(%s))}", bundle.Join(scriptFiles, "scripts", "databases.js"), asJSON(string(asJSON(saved.IndexedDB))))
		var fault string
		err := empty.runAt(ctx, originOf(saved.Origin), script, &fault)
		if exception, ok := errors.AsType[*thrown](err); ok {
			fault = exception.message
		} else if err != nil {
			return err
		}
		if fault != "" {
			return api.Problemf(api.Invalid, "source.storage_state.origins[%d].indexedDB cannot be restored: %s; save the state again", i, fault)
		}
	}
	return nil
}

// noteUnrestored tells of what a state file holds and the page does not get, since a sign-in may rest on it.
func (p *Page) noteUnrestored(state *api.StorageState) {
	if len(state.Credentials) > 0 {
		p.options.Host.Note(fmt.Sprintf("the %d passkey(s) in storage_state were not restored", len(state.Credentials)))
	}
	for _, saved := range state.Origins {
		if len(saved.OPFS) > 0 {
			p.options.Host.Note(fmt.Sprintf("the private file system (opfs) of %s in storage_state was not restored", saved.Origin))
		}
	}
}
