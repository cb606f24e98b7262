// Package static serves the inspector's script, style and icon.
package static

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"net/http"
	"path"
	"strings"
	"sync"
)

//go:embed *.js *.css *.svg
var files embed.FS

// The system's own table of types is not used: on Windows it can name .js as plain text.
var mediaTypes = map[string]string{
	".js":  "text/javascript; charset=utf-8",
	".css": "text/css; charset=utf-8",
	".svg": "image/svg+xml",
}

// Files serves /static/{version}/{name}.
type Files struct {
	// Version is a hash of all the files. They share it, so that modules can import each other by name.
	Version func() string
	gzipped map[string]func() []byte
}

// New prepares the files, leaving hashing and compression until a browser asks.
func New() *Files {
	entries, _ := files.ReadDir(".") // embedded files can always be read
	f := &Files{gzipped: map[string]func() []byte{}}
	for _, entry := range entries {
		f.gzipped[entry.Name()] = sync.OnceValue(func() []byte { return compress(read(entry.Name())) })
	}
	f.Version = sync.OnceValue(func() string {
		hash := sha256.New()
		for _, entry := range entries {
			hash.Write(read(entry.Name()))
		}
		return hex.EncodeToString(hash.Sum(nil)[:6])
	})
	return f
}

func (f *Files) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	name := r.PathValue("name")
	gzipped, ok := f.gzipped[name]
	if !ok {
		http.NotFound(w, r)
		return
	}
	header := w.Header()
	header.Set("Content-Type", mediaTypes[path.Ext(name)])
	header.Set("Vary", "Accept-Encoding")
	if r.PathValue("version") == f.Version() {
		header.Set("Cache-Control", "private, max-age=31536000, immutable")
	}
	content := read(name)
	if strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") {
		header.Set("Content-Encoding", "gzip")
		content = gzipped()
	}
	_, _ = w.Write(content) // fails only when the browser has disconnected
}

func read(name string) []byte {
	content, _ := files.ReadFile(name)
	return content
}

func compress(content []byte) []byte {
	var compressed bytes.Buffer
	writer := gzip.NewWriter(&compressed)
	_, _ = writer.Write(content) // writing to a buffer cannot fail
	_ = writer.Close()
	return compressed.Bytes()
}
