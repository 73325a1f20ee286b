package server

import (
	"bytes"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/gofiber/fiber/v2"
	"go.uber.org/zap"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/check"
	"github.com/vernier/vernier/server/check/all"
	"github.com/vernier/vernier/server/check/proof"
	"github.com/vernier/vernier/server/upload"
)

// selftest queues each copy as a job of its own, one after another, so that other requests keep their turn.
func (c *call) selftest(request *api.SelftestRequest) error {
	checks, err := checksNamed(request.Checks)
	if err != nil {
		return err
	}
	answer := api.Selftest{Proofs: []api.Proof{}}
	for _, which := range checks {
		twins, err := proof.Load(which.Proofs)
		if err != nil {
			return err
		}
		proofs, err := proof.Prove(which.Info(), twins, func(sent proof.Copy) (proof.Trial, error) { return c.checkCopy(which, sent) })
		if problem, ok := errors.AsType[*api.Problem](err); ok {
			return api.Problemf(problem.Code, "%v", err)
		} else if err != nil {
			return err
		}
		answer.Proofs = append(answer.Proofs, proofs...)
	}
	answer.Verdict, answer.ElapsedMS = proof.Verdict(answer.Proofs), time.Since(c.started).Milliseconds()
	c.outcome = append(c.outcome, zap.String("verdict", string(answer.Verdict)))
	if c.strict && answer.Verdict != api.Pass {
		c.http.Status(fiber.StatusConflict)
	}
	return c.http.JSON(answer)
}

func checksNamed(names []string) ([]check.Check, error) {
	var known []string
	var chosen []check.Check
	for _, which := range all.Checks {
		known = append(known, which.Name)
		if len(names) == 0 || slices.Contains(names, which.Name) {
			chosen = append(chosen, which)
		}
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, api.Problemf(api.Invalid, "checks names the unknown check %.100q; %sthe checks are %s",
				name, suggestion(name, known), strings.Join(known, ", "))
		}
	}
	return chosen, nil
}

// checkCopy puts a copy through the same code as the check's own route, so that what is proved is what users get.
func (c *call) checkCopy(which check.Check, sent proof.Copy) (outcome proof.Trial, err error) {
	request := which.NewRequest()
	if err := c.server.decode(sent.Request, request); err != nil {
		return outcome, err
	}
	run, err := which.Prepare(request, c.job.Limits())
	if err != nil {
		return outcome, err
	}
	uploads, err := upload.NewSet(c.server.storage.Path, len(sent.Files))
	if err != nil {
		return outcome, err
	}
	defer func() { err = errors.Join(err, uploads.Remove()) }()
	for _, name := range slices.Sorted(maps.Keys(sent.Files)) {
		if err := uploads.Add(name, bytes.NewReader(sent.Files[name])); err != nil {
			return outcome, err
		}
	}
	inner := *c
	inner.uploads, inner.job = uploads, c.server.runner.NewJob(uploads)
	inner.job.ID, inner.job.Route = c.id, c.job.Route
	outcome.Timed = run.Timed()
	outcome.Result, err = inner.judge(which, request)
	return outcome, err
}
