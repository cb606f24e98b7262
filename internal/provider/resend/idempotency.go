package resend

import (
	"crypto/sha256"
	"net/http"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/catcher-mail/catcher/internal/provider"
)

const (
	maxKeyLength = 256
	keyLifetime  = 24 * time.Hour
	maxKeys      = 100_000
)

type digest = [sha256.Size]byte

// idempotentRequests are the requests that had an Idempotency-Key, and were accepted or are still being served.
type idempotentRequests struct {
	mu    sync.Mutex
	byKey *simplelru.LRU[digest, idempotentRequest]
}

type idempotentRequest struct {
	body     digest
	began    time.Time
	response *provider.Response // nil while it is being served
}

func newIdempotentRequests() *idempotentRequests {
	byKey, _ := simplelru.NewLRU[digest, idempotentRequest](maxKeys, nil) // fails only for a size below 1
	return &idempotentRequests{byKey: byKey}
}

// once calls send, unless the request repeats an earlier one. It then returns the earlier response.
func (ir *idempotentRequests) once(
	r *provider.Request, mails []*provider.Mail, send func() (provider.Response, error),
) (provider.Response, error) {
	header := r.HTTP.Header.Get("Idempotency-Key")
	if header == "" {
		return send()
	}
	if len(header) > maxKeyLength {
		refusal := keyRefusal(http.StatusBadRequest, "invalid_idempotency_key", "The key must be between 1-256 chars.")
		return provider.Response{}, r.Refuse(refusal, mails...)
	}
	// Each API key has its own idempotency keys, so that two runs can use the same ones.
	key := sha256.Sum256([]byte(r.APIKey() + "\n" + r.HTTP.URL.Path + "\n" + header))
	request := idempotentRequest{body: sha256.Sum256(r.Body), began: time.Now()}

	earlier, isRepeat := ir.begin(key, request)
	switch {
	case !isRepeat:
		response, err := send()
		ir.end(key, request, response, err)
		return response, err
	case earlier.body != request.body:
		refusal := keyRefusal(http.StatusConflict, "invalid_idempotent_request",
			"This idempotency key has been used with a different request payload.")
		return provider.Response{}, r.Refuse(refusal, mails...)
	case earlier.response == nil:
		// This is not recorded as an attempt, because the mail is still on its way.
		return provider.Response{}, keyRefusal(http.StatusConflict, "concurrent_idempotent_requests",
			"Another request with this idempotency key is in progress.")
	default:
		return *earlier.response, nil
	}
}

// begin reserves a key, or returns the request that has it.
func (ir *idempotentRequests) begin(key digest, request idempotentRequest) (earlier idempotentRequest, isRepeat bool) {
	ir.mu.Lock()
	defer ir.mu.Unlock()
	earlier, found := ir.byKey.Get(key)
	if found && time.Since(earlier.began) < keyLifetime {
		return earlier, true
	}
	ir.byKey.Add(key, request)
	return idempotentRequest{}, false
}

// end keeps the response. After an error it frees the key, so that the app can try again.
func (ir *idempotentRequests) end(key digest, request idempotentRequest, response provider.Response, err error) {
	ir.mu.Lock()
	defer ir.mu.Unlock()
	if err != nil {
		ir.byKey.Remove(key)
		return
	}
	request.response = &response
	ir.byKey.Add(key, request)
}

func keyRefusal(status int, code, message string) *provider.Refusal {
	return &provider.Refusal{Cause: provider.Invalid, Status: status, Code: code, Message: message}
}
