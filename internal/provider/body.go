package provider

import (
	"bytes"
	"compress/gzip"
	"io"
	"net/http"
	"strings"
	"time"
)

const (
	bodyTimeout = 5 * time.Minute

	// bodyAllowance is how far past --max-size a body is still read. Its mail is refused, but the refusal is then
	// recorded for its recipients.
	bodyAllowance = 1 << 20

	// maxReserved is how much memory a Content-Length reserves before the bytes have come.
	maxReserved = 4 << 20

	// maxDrain is how much of a refused body is discarded, so that a client which is still writing gets the answer.
	maxDrain = 256 << 20
)

// readBody returns a request's body, decompressed.
func readBody(w http.ResponseWriter, r *http.Request, maxSize int64) ([]byte, *Refusal) {
	_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(bodyTimeout)) // fails only on a closed connection
	defer func() { _, _ = io.CopyN(io.Discard, r.Body, maxDrain) }()

	var source io.Reader = r.Body
	if strings.EqualFold(r.Header.Get("Content-Encoding"), "gzip") {
		decompressed, err := gzip.NewReader(r.Body)
		if err != nil {
			return nil, malformedf("The body is not gzip, as Content-Encoding says: %v.", err)
		}
		source = decompressed
	}
	limit := maxSize + bodyAllowance
	var body bytes.Buffer
	body.Grow(int(min(r.ContentLength, maxReserved)) + bytes.MinRead)
	if _, err := body.ReadFrom(io.LimitReader(source, limit+1)); err != nil {
		return nil, malformedf("The body cannot be read: %v.", err)
	}
	if int64(body.Len()) > limit {
		return nil, overMaxSize("request", maxSize)
	}
	return body.Bytes(), nil
}
