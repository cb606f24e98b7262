package static

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestEverythingIsUnder100kB(t *testing.T) {
	total := 0
	for name := range New().gzipped {
		total += len(read(name))
	}
	if total == 0 || total >= 100_000 {
		t.Errorf("script, style and icon take %d bytes before compression", total)
	}
}

func TestFilesAreGzippedAndCachedOnlyUnderTheirHash(t *testing.T) {
	assets := New()
	mux := http.NewServeMux()
	mux.Handle("/static/{version}/{name}", assets)
	server := httptest.NewServer(mux)
	defer server.Close()
	for version, wantCached := range map[string]bool{assets.Version(): true, "earlier": false} {
		response, err := http.Get(server.URL + "/static/" + version + "/main.js")
		if err != nil {
			t.Fatal(err)
		}
		body, err := io.ReadAll(response.Body)
		response.Body.Close()
		cached := strings.Contains(response.Header.Get("Cache-Control"), "immutable")
		if err != nil || !bytes.Equal(body, read("main.js")) || !response.Uncompressed || cached != wantCached {
			t.Errorf("version %s: error %v, gzipped %t, cached %t", version, err, response.Uncompressed, cached)
		}
	}
}
