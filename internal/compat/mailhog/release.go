package mailhog

import (
	"encoding/json"
	"net/http"

	"github.com/catcher-mail/catcher/internal/compat/wire"
)

// release ignores the server and login that the request names. Otherwise any caller could make catcher connect anywhere.
func (h *handlers) release(_ http.ResponseWriter, r *http.Request) error {
	var body struct{ Email string }
	if err := json.NewDecoder(r.Body).Decode(&body); err != nil {
		return wire.BadRequest(`The body must be JSON such as {"Email": "reader@example.com"}: %v.`, err)
	}
	return wire.Release(r.Context(), h.relay, r.PathValue("id"), []string{body.Email})
}
