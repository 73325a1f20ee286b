package client

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/vernier/vernier/client/api"
)

func get[T any](ctx context.Context, c *Client, route string) (*T, error) {
	response, err := c.send(ctx, route, nil)
	if err != nil {
		return nil, err
	}
	answer, _, err := readJSON[T](response)
	return answer, err
}

func post[T any](ctx context.Context, c *Client, route string, request any, uploads []Upload) (*T, error) {
	body, err := newForm(request, uploads)
	if err != nil {
		return nil, err
	}
	return exchange(ctx, c, route, body, readJSON[T], func(*T) {})
}

func postForStream(ctx context.Context, c *Client, route string, request any, uploads []Upload) (*Stream, error) {
	body, err := newForm(request, uploads)
	if err != nil {
		return nil, err
	}
	stream, err := exchange(ctx, c, route, body, readStream, func(s *Stream) { _ = s.Close() })
	if err != nil {
		return nil, err
	}
	for _, p := range body.parts {
		stream.Uploaded = append(stream.Uploaded, p.name)
	}
	return stream, nil
}

// exchange posts a request, and posts it again for as long as the job missed files that the uploads can supply.
// That includes a file which would have answered a route. Every round but one adds a file, so the rounds end.
func exchange[T any](ctx context.Context, c *Client, route string, body *form,
	read func(*http.Response) (answer *T, missing []string, err error), discard func(*T),
) (*T, error) {
	for {
		var answer *T
		var missing []string
		response, err := c.send(ctx, route, body)
		problem, isProblem := errors.AsType[*api.Problem](err)
		if isProblem {
			missing = slices.Concat(problem.Missing, problem.Routes)
		} else if err == nil {
			answer, missing, err = read(response)
		}
		supplied := body.supply(missing)
		if !supplied && isProblem && problem.Code == api.FilesMissing && !body.exhausted {
			body.exhausted = true
			continue
		}
		if !supplied {
			tellWithheld(body.withheld(missing), answer, err)
			return answer, err
		}
		if answer != nil {
			discard(answer)
		}
	}
}

// send is the one way out: a GET, or with a body a POST. It returns a successful response or an error.
// A balancer's 502 and a draining or unavailable replica say nothing of the request, so it is sent twice more, to reach another.
func (c *Client) send(ctx context.Context, route string, body *form) (*http.Response, error) {
	for resends := 2; ; {
		request, err := c.newRequest(ctx, route, body)
		if err != nil {
			return nil, err
		}
		response, err := c.http.Do(request)
		if err != nil {
			return nil, err
		}
		if response.StatusCode/100 == 2 {
			return response, nil
		}
		problem := readProblem(response)
		if resends > 0 && body != nil && (problem.Code == api.Draining || problem.Code == api.Unavailable || response.StatusCode == http.StatusBadGateway) {
			resends--
			continue
		}
		if response.StatusCode != http.StatusTooManyRequests {
			return nil, problem
		}
		select {
		case <-ctx.Done():
			return nil, fmt.Errorf("%w while waiting for a turn: %w", ctx.Err(), problem)
		case <-time.After(retryDelay(response.Header.Get("Retry-After"))):
		}
	}
}

func (c *Client) newRequest(ctx context.Context, route string, body *form) (*http.Request, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, c.base+route, nil)
	if err != nil {
		return nil, err
	}
	if c.token != "" {
		request.Header.Set("Authorization", "Bearer "+c.token)
	}
	if id, named := ctx.Value(requestIDKey{}).(string); named {
		request.Header.Set("X-Request-Id", id)
	}
	if body != nil {
		request.Method = http.MethodPost
		body.attach(request)
	}
	return request, nil
}

// retryDelay adds up to a quarter to what the header asks, so that waiting clients do not return together.
func retryDelay(retryAfter string) time.Duration {
	const shortest = 50 * time.Millisecond
	delay := time.Second
	if seconds, err := strconv.ParseUint(retryAfter, 10, 31); err == nil {
		delay = time.Duration(seconds) * time.Second
	} else if date, err := http.ParseTime(retryAfter); err == nil {
		delay = time.Until(date)
	}
	delay = max(delay, shortest)
	return delay + rand.N(delay/4)
}
