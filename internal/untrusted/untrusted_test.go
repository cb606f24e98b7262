package untrusted_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/catcher-mail/catcher/internal/apitest"
	"github.com/catcher-mail/catcher/internal/untrusted"
)

func TestHTMLIsDisarmedOnlyForBrowsers(t *testing.T) {
	const page = `<LINK rel=preconnect href="//example.com"><iframe/><p>Hi<linked>`
	s := apitest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { untrusted.HTML(w, r, page) }))
	for accept, want := range map[string]string{
		"*/*":           page,
		"text/html,*/*": `<wbr LINK rel=preconnect href="//example.com"><wbr iframe/><p>Hi<linked>`,
	} {
		got := s.Expect(200, "GET /", "", "Accept: "+accept)
		if got.Body != want {
			t.Errorf("Accept %s = %s, want %s", accept, got.Body, want)
		}
		policy := got.Header.Get("Content-Security-Policy")
		if !strings.HasPrefix(policy, "sandbox ") || !strings.Contains(policy, "default-src 'none'") {
			t.Errorf("Accept %s: the policy allows requests: %s", accept, policy)
		}
		if strings.Contains(policy, "allow-scripts") || strings.Contains(policy, "allow-same-origin") {
			t.Errorf("Accept %s: the sandbox is open: %s", accept, policy)
		}
	}
}

func TestTextIsNotSniffed(t *testing.T) {
	w := httptest.NewRecorder()
	untrusted.Text(w, "<html>")
	if w.Header().Get("Content-Type") != "text/plain; charset=utf-8" || w.Header().Get("X-Content-Type-Options") != "nosniff" {
		t.Errorf("headers = %v", w.Header())
	}
}

func TestOnlyARealRasterImageIsShownInline(t *testing.T) {
	const png = "\x89PNG\r\n\x1a\n"
	tests := []struct{ contentType, content, wantType, wantDisposition string }{
		{"image/png", png, "image/png", "inline"},
		{"IMAGE/PNG", png, "image/png", "inline"},
		{"image/png", "<html>", "image/png", "attachment"},
		{"image/svg+xml", "<svg/>", "image/svg+xml", "attachment"},
		{"text/html", png, "text/html", "attachment"},
		{"png", png, "application/octet-stream", "attachment"},
		{"text/plain\r\nX-Other: 1", "text", "application/octet-stream", "attachment"},
	}
	for _, tt := range tests {
		w := httptest.NewRecorder()
		untrusted.File(w, tt.contentType, "", []byte(tt.content))
		gotType := w.Header().Get("Content-Type")
		gotDisposition := w.Header().Get("Content-Disposition")
		if gotType != tt.wantType || gotDisposition != tt.wantDisposition || w.Body.String() != tt.content {
			t.Errorf("%q with %q = %s, %s, %q", tt.contentType, tt.content, gotType, gotDisposition, w.Body)
		}
	}
}

func TestDispositionNameIsNotAPath(t *testing.T) {
	for name, want := range map[string]string{
		"note.txt":           "attachment; filename=note.txt",
		"my note.txt":        `attachment; filename="my note.txt"`,
		"café.txt":           "attachment; filename*=utf-8''caf%C3%A9.txt",
		"../../dir/note.txt": "attachment; filename=dir_note.txt",
		`..\note.txt`:        "attachment; filename=note.txt",
		"a\r\nb":             "attachment; filename=a__b",
		"a\u202egnp.exe":     "attachment; filename=a_gnp.exe",
		"..":                 "attachment",
	} {
		if got := untrusted.Disposition("attachment", name); got != want {
			t.Errorf("%q = %s, want %s", name, got, want)
		}
	}
}
