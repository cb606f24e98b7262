package mailhog_test

import (
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"testing"

	"github.com/catcher-mail/catcher/internal/compat/mailhog"
	"github.com/catcher-mail/catcher/internal/service/servicetest"
)

// memoryWatcher discards a response, and measures the live memory after each megabyte of it.
type memoryWatcher struct {
	*httptest.ResponseRecorder
	written, peak int
}

func (w *memoryWatcher) Write(p []byte) (int, error) {
	if w.written>>20 != (w.written+len(p))>>20 {
		w.peak = max(w.peak, liveBytes())
	}
	w.written += len(p)
	return len(p), nil
}

func liveBytes() int {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestAListHoldsOneMailAtATime(t *testing.T) {
	const mails, size = 12, 1 << 20
	services := servicetest.New(t)
	for range mails {
		servicetest.Deliver(t, services, "Content-Type: image/png\n\n"+strings.Repeat("x", size), "reader@example.com")
	}
	if err := services.Maintenance.Maintain(t.Context(), func() bool { return false }); err != nil {
		t.Fatal(err)
	}
	mux := http.NewServeMux()
	mailhog.Register(mux, services, mailhog.Options{})
	w := &memoryWatcher{ResponseRecorder: httptest.NewRecorder()}
	before := liveBytes()
	mux.ServeHTTP(w, httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/api/v2/messages", nil))
	if w.written < 2*mails*size || w.peak-before > mails*size/2 {
		t.Errorf("an answer of %d bytes took %d of memory", w.written, w.peak-before)
	}
}
