package llm

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strconv"
	"time"
)

const (
	defaultTimeout = 2 * time.Minute
	firstPause     = 250 * time.Millisecond
	maxRedirects   = 5
	maxResponse    = 4 << 20
)

var (
	errTooLarge   = fmt.Errorf("%w: it is over %d MB; check llm.base_url", ErrBadAnswer, maxResponse>>20)
	errNoEndpoint = errors.New("llm.base_url must be an http or https address, such as http://127.0.0.1:11434/v1")
)

func (c Client) bound(ctx context.Context) (context.Context, context.CancelFunc) {
	timeout := cmp.Or(c.Timeout, defaultTimeout)
	return context.WithTimeoutCause(ctx, timeout,
		fmt.Errorf("no answer in %v; raise llm.timeout or use a smaller model: %w", timeout, context.DeadlineExceeded))
}

// post sends JSON to a path under the base URL and returns the body of a successful response.
// It tries again after failures that may pass, while the context's deadline allows.
func (c Client) post(ctx context.Context, path string, in any) ([]byte, error) {
	base, err := url.Parse(c.BaseURL)
	if err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https" {
		return nil, errNoEndpoint
	}
	payload, err := json.Marshal(in)
	if err != nil {
		return nil, err
	}
	for attempt := 1; ; attempt++ {
		body, err := c.attempt(ctx, base.JoinPath(path).String(), payload)
		if err == nil {
			return body, nil
		}
		pause, again := pauseAfter(err, attempt)
		if !again || attempt > c.Retries || !sleep(ctx, pause) {
			// Only the host is named: the rest of a URL may hold a key.
			return nil, fmt.Errorf("model endpoint %s: %w", base.Host, cmp.Or(context.Cause(ctx), err))
		}
	}
}

func (c Client) attempt(ctx context.Context, endpoint string, payload []byte) ([]byte, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, endpoint, bytes.NewReader(payload))
	if err != nil {
		return nil, errNoEndpoint
	}
	req.Header.Set("Content-Type", "application/json")
	if key := c.key(); key != "" {
		req.Header.Set("Authorization", "Bearer "+key)
	}
	resp, err := (&http.Client{CheckRedirect: sameOrigin}).Do(req)
	if err != nil {
		return nil, c.unreachable(err)
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(io.LimitReader(resp.Body, maxResponse+1))
	switch {
	case resp.StatusCode != http.StatusOK:
		return nil, &refusal{resp.StatusCode, c.excerpt(errorMessage(body)), retryAfter(resp.Header.Get("Retry-After"))}
	case err != nil:
		return nil, c.unreachable(err)
	case len(body) > maxResponse:
		return nil, errTooLarge
	}
	return body, nil
}

// sameOrigin follows only the redirects that repeat the request where the user chose to send it.
func sameOrigin(req *http.Request, via []*http.Request) error {
	first := via[0].URL
	if req.URL.Scheme != first.Scheme || req.URL.Host != first.Host || req.Method != http.MethodPost || len(via) > maxRedirects {
		return http.ErrUseLastResponse
	}
	return nil
}

func (c Client) unreachable(err error) error {
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		err = withURL.Err
	}
	return fmt.Errorf("%s; check that the server is running, and llm.base_url", c.excerpt(err.Error()))
}

// pauseAfter returns how long to wait after a failed attempt, and whether to make another.
func pauseAfter(err error, attempt int) (pause time.Duration, again bool) {
	pause = firstPause << (attempt - 1)
	pause += rand.N(pause / 2)
	again = !errors.Is(err, errTooLarge)
	if r, ok := errors.AsType[*refusal](err); ok {
		pause, again = max(pause, r.retryAfter), r.mayPass()
	}
	return pause, again
}

// sleep reports whether the pause passed. One that would outlast the deadline is not begun.
func sleep(ctx context.Context, pause time.Duration) bool {
	if deadline, ok := ctx.Deadline(); ok && pause >= time.Until(deadline) {
		return false
	}
	select {
	case <-ctx.Done():
		return false
	case <-time.After(pause):
		return true
	}
}

// A refusal is a response other than 200.
type refusal struct {
	status     int
	message    string
	retryAfter time.Duration
}

func (r *refusal) Error() string {
	return fmt.Sprintf("HTTP %d %q; %s", r.status, cmp.Or(r.message, http.StatusText(r.status)), r.mend())
}

func (r *refusal) mend() string {
	switch {
	case r.status == http.StatusUnauthorized || r.status == http.StatusForbidden:
		return "check the API key"
	case r.status == http.StatusNotFound:
		return "check llm.model, and llm.base_url, which usually ends in /v1"
	case r.status < http.StatusBadRequest:
		return "Ripple does not follow this redirect: set llm.base_url to the final address"
	case r.retryAfter > 0:
		return fmt.Sprintf("try again in %v", r.retryAfter.Round(time.Second))
	case r.mayPass():
		return "try again later"
	}
	return "check llm.model, and that its context is large enough"
}

func (r *refusal) mayPass() bool {
	return r.status == http.StatusRequestTimeout || r.status == http.StatusTooManyRequests ||
		r.status >= http.StatusInternalServerError && r.status != http.StatusNotImplemented
}

// retryAfter reads the header's seconds or date. Anything else gives 0.
func retryAfter(header string) time.Duration {
	if seconds, err := strconv.ParseUint(header, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
	}
	date, _ := http.ParseTime(header)
	return max(0, time.Until(date))
}

// errorMessage returns the message of an error in OpenAI's form, or else the whole body.
func errorMessage(body []byte) string {
	var reply struct{ Error struct{ Message string } }
	if json.Unmarshal(body, &reply) == nil && reply.Error.Message != "" {
		return reply.Error.Message
	}
	return string(body)
}
