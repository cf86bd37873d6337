package llm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

const key = "open-sesame"

type verdict struct {
	Agrees bool `json:"agrees"`
}

func TestRequest(t *testing.T) {
	c, _ := mock(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		got := fmt.Sprint(r.Method, " ", r.URL, " ", r.Header.Get("Authorization"), " ", string(body))
		want := `POST /v1/chat/completions Bearer open-sesame {"model":"small","messages":[{"role":"system","content":"Judge."},` +
			`{"role":"user","content":"+DB_PASSWORD=[REDACTED_SECRET]"}],"max_tokens":50}`
		if got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
		say(" Fine.\n")(w, r)
	})
	got, err := c.Text(t.Context(), Prompt{System: "Judge.", User: "+DB_PASSWORD=hunter2", MaxTokens: 50})
	if got != "Fine." || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestFormatsAreTriedInTurn(t *testing.T) {
	expect := func(want string, then http.HandlerFunc) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			var got struct {
				Format json.RawMessage `json:"response_format"`
			}
			if err := json.NewDecoder(r.Body).Decode(&got); err != nil || string(got.Format) != want {
				t.Errorf("got  %s, %v\nwant %s", got.Format, err, want)
			}
			then(w, r)
		}
	}
	refuse := reply(400, `{"error":"this response_format is unavailable"}`)
	c, _ := mock(t,
		expect(`{"type":"json_schema","json_schema":{"name":"answer","schema":{"type":"object","properties":{"agrees":{"type":"boolean"}},"required":["agrees"],"additionalProperties":false}}}`, refuse),
		expect(`{"type":"json_object"}`, refuse),
		expect("", say(`{"agrees": true}`)))
	var answer struct {
		Agrees *bool `json:"agrees"`
	}
	if err := c.JSON(t.Context(), Prompt{}, &answer); err != nil || answer.Agrees == nil || !*answer.Agrees {
		t.Errorf("got %+v, %v", answer, err)
	}
}

func TestUsableAnswers(t *testing.T) {
	agrees := say(`{"agrees": true}`)
	for name, script := range map[string][]http.HandlerFunc{
		"plain":        {agrees},
		"fenced":       {say("On {x}:\n```json\n{\"agrees\": true}\n```\nDone.")},
		"thoughts":     {say(`<think>{"agrees": false}?</think> {"agrees": true}`)},
		"busy":         {reply(503, "loading"), agrees},
		"dropped":      {func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, agrees},
		"no JSON mode": {reply(400, `{"error":"'response_format.type' is unknown"}`), agrees},
		"moved":        {reply(307, "", "Location", "/v2/chat/completions"), agrees},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c, calls := mock(t, script...)
			var v verdict
			if err := c.JSON(t.Context(), Prompt{}, &v); err != nil || !v.Agrees || int(calls.Load()) != len(script) {
				t.Errorf("got %+v, %v after %d calls", v, err, calls.Load())
			}
		})
	}
}

func TestFailuresNameTheMend(t *testing.T) {
	elsewhere, strayed := mock(t, say("{}"))
	for _, test := range []struct {
		answer http.HandlerFunc
		calls  int32
		want   string
	}{
		{reply(401, `{"error":{"message":"Wrong key `+key+`"}}`), 1, `"Wrong key [REDACTED_SECRET]"; check the API key`},
		{reply(404, ""), 1, "usually ends in /v1"},
		{reply(400, "too long"), 1, "context is large enough"},
		{reply(500, ""), 2, "try again later"},
		{reply(429, "", "Retry-After", "3600"), 1, "try again in 1h"},
		{reply(307, "", "Location", elsewhere.BaseURL), 1, "final address"},
		{reply(307, "", "Location", "/loop"), maxRedirects + 1, "final address"},
		{reply(200, "<html>"+key), 1, "no chat completion"},
		{reply(200, strings.Repeat(" ", maxResponse+1)), 1, "over 4 MB"},
		{reply(200, `{"choices":[{"message":{"content":"{"},"finish_reason":"length"}]}`), 1, "cut off"},
		{say(""), 1, "empty"},
		{say("null"), 1, "not the JSON asked for"},
		{say(`{"agrees": "maybe"}`), 1, "not the JSON asked for"},
	} {
		t.Run(test.want, func(t *testing.T) {
			t.Parallel()
			c, calls := mock(t, test.answer)
			wantError(t, c.JSON(t.Context(), Prompt{}, new(verdict)), test.want)
			if calls.Load() != test.calls || strayed.Load() != 0 {
				t.Errorf("%d calls, want %d; %d went elsewhere", calls.Load(), test.calls, strayed.Load())
			}
		})
	}
}

func TestRetryAfter(t *testing.T) {
	inAnHour := time.Now().Add(time.Hour).UTC().Format(http.TimeFormat)
	for header, want := range map[string]time.Duration{"120": 2 * time.Minute, inAnHour: time.Hour, "": 0, "-5": 0, "soon": 0} {
		pause, again := pauseAfter(&refusal{status: http.StatusTooManyRequests, retryAfter: retryAfter(header)}, 1)
		if !again || pause.Round(time.Minute) != want || pause <= 0 {
			t.Errorf("Retry-After %q: pause %v, again %v", header, pause, again)
		}
	}
}

func TestSilentServer(t *testing.T) {
	c, _ := mock(t, func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		<-r.Context().Done()
	})
	c.Timeout = 50 * time.Millisecond
	_, err := c.Text(t.Context(), Prompt{})
	if wantError(t, err, "raise llm.timeout"); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("%v is no time-out", err)
	}
}

func TestDeadServer(t *testing.T) {
	t.Parallel()
	c, _ := mock(t, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	c.BaseURL += "?code=" + key
	_, err := c.Text(t.Context(), Prompt{})
	wantError(t, err, "check that the server is running")
}

func TestBadSettings(t *testing.T) {
	for c, want := range map[Client]string{
		{Model: "small"}: "llm.base_url must be",
		{Model: "small", BaseURL: "localhost:11434"}:   "llm.base_url must be",
		{Model: "small", BaseURL: "http://%zz/" + key}: "llm.base_url must be",
		{}: "set llm.model",
	} {
		_, err := c.Text(t.Context(), Prompt{})
		wantError(t, err, want)
	}
}

// mock serves the script's replies in turn, and then the last one for ever.
func mock(t *testing.T, script ...http.HandlerFunc) (Client, *atomic.Int32) {
	calls := new(atomic.Int32)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		script[min(int(calls.Add(1)), len(script))-1](w, r)
	}))
	t.Cleanup(server.Close)
	return Client{BaseURL: server.URL + "/v1/", Model: "small", APIKey: key + "\n", Retries: 1}, calls
}

func say(content string) http.HandlerFunc {
	quoted, _ := json.Marshal(content)
	return reply(http.StatusOK, `{"choices":[{"message":{"role":"assistant","content":`+string(quoted)+`},"finish_reason":"stop"}]}`)
}

func reply(status int, body string, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		if len(header) == 2 {
			w.Header().Set(header[0], header[1])
		}
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), key) {
		t.Errorf("got error %v, want one with %q and without the key", err, want)
	}
}
