package hookrule

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ripple-graph/ripple/internal/ledger"
	"github.com/ripple-graph/ripple/internal/trust"
)

// The topics of a rule's messages in the outbox.
const (
	WebhookTopic = "webhook"
	CommandTopic = "command"
)

// A git hook waits for each delivery, so these are short.
const (
	webhookTimeout = 10 * time.Second
	commandTimeout = time.Minute
)

// Topics returns one topic for each outside effect of the rule.
func (r Rule) Topics() (topics []string) {
	if r.Webhook != "" {
		topics = append(topics, WebhookTopic)
	}
	if len(r.Command) > 0 {
		topics = append(topics, CommandTopic)
	}
	return topics
}

// Deliver posts a message's body to the rule's webhook, or gives it to its command, run in root.
// Where it goes is never read from the message, since a ledger may have come from anywhere.
func (r Rule) Deliver(ctx context.Context, root string, trusted trust.Store, m ledger.Message) error {
	if err := r.Allowed(root, trusted); err != nil {
		return err
	}
	if m.Topic == CommandTopic {
		return r.run(ctx, root, m)
	}
	return r.post(ctx, m)
}

func (r Rule) post(ctx context.Context, m ledger.Message) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, r.Webhook, bytes.NewReader(m.Body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Ripple-Delivery", strconv.FormatInt(m.ID, 10))
	// What was trusted is this address, and not the one that it points on to.
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	response, err := (&http.Client{Timeout: webhookTimeout, CheckRedirect: stay}).Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return fmt.Errorf("post to %s: %w", request.Host, failure.Err) // the rest of the URL is often a secret
	} else if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		return fmt.Errorf("%s answered %s", request.Host, response.Status)
	}
	return nil
}

func (r Rule) run(ctx context.Context, root string, m ledger.Message) error {
	ctx, cancel := context.WithTimeout(ctx, commandTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, r.Command[0], r.Command[1:]...)
	cmd.Dir, cmd.Stdin, cmd.WaitDelay = root, bytes.NewReader(m.Body), time.Second
	cmd.Env = append(slices.DeleteFunc(cmd.Environ(), setByGitHook), "RIPPLE_DELIVERY="+strconv.FormatInt(m.ID, 10))
	output, err := cmd.CombinedOutput()
	switch {
	case err == nil || errors.Is(err, exec.ErrWaitDelay): // it left a job in the background
		return nil
	case ctx.Err() != nil:
		return fmt.Errorf("%s did not end within %s; have it start long work in the background", r.Command[0], commandTimeout)
	}
	if output = bytes.TrimSpace(output); len(output) > 0 {
		err = fmt.Errorf("%w: %.200s", err, output[bytes.LastIndexByte(output, '\n')+1:])
	}
	return fmt.Errorf("%s: %w", r.Command[0], err)
}

// setByGitHook picks the variables that would turn the command's own git to the commit in hand.
func setByGitHook(variable string) bool {
	name, _, _ := strings.Cut(variable, "=")
	return slices.Contains([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX"}, name)
}
