package gate_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

// model serves one answer, or fails if that is empty. The channel gets each request's body.
func model(t *testing.T, answer string) (url string, requests chan string) {
	requests = make(chan string, 10)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if requests <- string(body); answer == "" {
			w.WriteHeader(http.StatusNotFound)
			return
		}
		content, _ := json.Marshal(answer)
		_, _ = io.WriteString(w, `{"choices": [{"message": {"content": `+string(content)+`}}]}`)
	}))
	t.Cleanup(server.Close)
	t.Setenv("RIPPLE_LLM_MODEL", "small")
	return server.URL, requests
}

func withIntent(t *testing.T) fixture {
	f := shop(t)
	f.submit(`nodes_to_create: [{id: "module:a"}]`)
	return f
}

func TestModelVerdicts(t *testing.T) {
	for _, c := range []struct {
		answer, required string
		want             []string
	}{
		{`{"agrees": true}`, "true", nil},
		{`{"agrees": false, "reason": "no"}`, "false", []string{"error model INTENT"}},
		{`{"reason": "perhaps"}`, "false", []string{"warning model INTENT"}},
		{"", "false", []string{"warning model INTENT"}},
		{"", "true", []string{"error model INTENT"}},
	} {
		url, _ := model(t, c.answer)
		t.Setenv("RIPPLE_LLM_BASE_URL", url)
		t.Setenv("RIPPLE_LLM_REQUIRED", c.required)
		f := withIntent(t)
		f.finds(f.review(), c.want...)
	}
}

func TestModelCannotLiftARefusal(t *testing.T) {
	url, _ := model(t, `{"agrees": true}`)
	t.Setenv("RIPPLE_LLM_BASE_URL", url)
	f := withIntent(t)
	f.edit("store/users.py", "load", "fetch")
	f.finds(f.review(), brokenImport...)
}

func TestModelSeesABoundedDiffWithoutSecrets(t *testing.T) {
	url, requests := model(t, `{"agrees": true}`)
	t.Setenv("RIPPLE_LLM_BASE_URL", url)
	f := withIntent(t)
	f.Write("settings.py", "DB_PASSWORD = 'hunter2-staple'\n"+strings.Repeat("# filler\n", 20_000))
	f.finds(f.review())
	if sent := <-requests; strings.Contains(sent, "hunter2") || !strings.Contains(sent, "DB_PASSWORD") || !strings.Contains(sent, "module:a") || len(sent) > 40<<10 {
		t.Errorf("sent %d bytes: %.1500s", len(sent), sent)
	}
}

func TestUntrustedEndpointGetsNothing(t *testing.T) {
	url, requests := model(t, `{"agrees": true}`)
	f := withIntent(t)
	f.Write(".ripple/config.yaml", "llm: {base_url: '"+url+"', model: small}")
	if f.finds(f.review(), "warning model INTENT"); len(requests) > 0 {
		t.Error("the diff was sent")
	}
}
