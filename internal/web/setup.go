package web

import (
	"embed"
	"fmt"
	"math/rand/v2"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/web/templates"
)

//go:embed samples/*.eml
var samples embed.FS

func (h *handlers) setup(w http.ResponseWriter, r *http.Request) error {
	page := h.page(r, templates.SetupSection, "Setup")
	providersURL := ""
	if h.options.ProvidersURL != nil {
		providersURL = h.options.ProvidersURL(r.Host)
	}
	return h.show(w, r, http.StatusOK, page, templates.SetupPage(page.Location, h.ports(r), providersURL))
}

// ports returns the mail ports. One that listens on all interfaces gets the host that the browser used.
func (h *handlers) ports(r *http.Request) (ports []templates.Port) {
	for _, port := range h.options.Ports {
		if net.ParseIP(port.Host).IsUnspecified() {
			port.Host = (&url.URL{Host: r.Host}).Hostname()
		}
		ports = append(ports, port)
	}
	return ports
}

// sendSample delivers the sample mails in turn, and responds with the new mail's URL in Location.
func (h *handlers) sendSample(w http.ResponseWriter, r *http.Request) error {
	files, err := samples.ReadDir("samples")
	if err != nil {
		return err
	}
	stored, _ := h.mails.Counts()
	file := files[stored%int64(len(files))]
	sample, err := samples.ReadFile("samples/" + file.Name())
	if err != nil {
		return err
	}
	now := time.Now()
	mail := strings.NewReplacer(
		"\n", "\r\n",
		"$DATE", now.Format(time.RFC1123Z),
		"$DAY", now.AddDate(0, 0, 7).Format("20060102"),
		"$CODE", fmt.Sprint(100_000+rand.IntN(900_000)),
		"$TOKEN", fmt.Sprintf("%016x", rand.Uint64()),
	).Replace(string(sample))
	session := message.Session{Via: "http", Protocol: message.ProtocolImport, Remote: r.RemoteAddr}
	m, err := h.mails.Deliver(message.Envelope{}, session, strings.NewReader(mail))
	if err != nil {
		return err
	}
	w.Header().Set("Location", templates.Location{Base: h.options.BasePath}.Open(m.ID))
	w.WriteHeader(http.StatusCreated)
	return nil
}
