package server

import (
	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/check/all"
)

func (c *call) alive() error { return c.http.JSON(health{Status: "ok"}) }

// ready stays true under load: a full queue answers 429 itself, and taking busy replicas out only overloads the rest.
func (c *call) ready() error {
	s := c.server
	s.mu.Lock()
	draining := s.draining
	s.mu.Unlock()
	if draining {
		return errDraining
	}
	if _, err := s.storage.check(); err != nil {
		return err
	}
	if s.runner.Pool.Load().Broken == s.config.Limits.Browsers {
		return api.Problemf(api.BrowserCrashed, "no browser can be launched; the service's log says why")
	}
	return c.alive()
}

func (c *call) info() error { return c.http.JSON(c.server.info) }

func (c *call) listChecks() error {
	list := api.CheckList{Checks: []api.CheckInfo{}}
	for _, which := range all.Checks {
		list.Checks = append(list.Checks, which.Info())
	}
	return c.http.JSON(list)
}
