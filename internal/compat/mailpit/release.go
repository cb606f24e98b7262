package mailpit

import (
	"net/http"
	"regexp"
	"strings"

	"github.com/catcher-mail/catcher/internal/compat/wire"
)

func (h *handlers) release(w http.ResponseWriter, r *http.Request) error {
	m, err := h.find(r, r.PathValue("id"))
	if err != nil {
		return err
	}
	var body struct{ To []string }
	if err := readJSON(r, &body, false); err != nil {
		return err
	}
	if err := wire.Release(r.Context(), h.options.Relay, m.ID, body.To); err != nil {
		return err
	}
	return writeOK(w)
}

// relayInfo is the MessageRelay of /api/v1/webui.
type relayInfo struct {
	Enabled, PreserveMessageIDs          bool
	SMTPServer, ReturnPath, OverrideFrom string
	AllowedRecipients, BlockedRecipients string // regular expressions
	RecipientAllowlist                   string // the older name of AllowedRecipients
}

func (h *handlers) relayInfo() relayInfo {
	relay := h.options.Relay
	if relay == nil {
		return relayInfo{}
	}
	var patterns []string
	for _, pattern := range relay.AllowList().Patterns() {
		patterns = append(patterns, strings.Replace(regexp.QuoteMeta(pattern), `\*@`, ".*@", 1))
	}
	allowed := "^(" + strings.Join(patterns, "|") + ")$"
	return relayInfo{
		Enabled:            true,
		PreserveMessageIDs: true,
		SMTPServer:         relay.Server(),
		ReturnPath:         relay.From(),
		AllowedRecipients:  allowed,
		RecipientAllowlist: allowed,
	}
}
