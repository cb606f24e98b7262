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

func (d *door) setup(w http.ResponseWriter, r *http.Request) error {
	return d.show(w, r, http.StatusOK, d.page(r, templates.SetupSection, "Setup"), templates.SetupPage(d.place(r), d.settings(r)))
}

// settings names the mail ports as the browser's machine reaches them.
func (d *door) settings(r *http.Request) (ports []templates.Port) {
	for _, port := range d.options.Ports {
		if ip := net.ParseIP(port.Host); ip != nil && ip.IsUnspecified() {
			port.Host = (&url.URL{Host: r.Host}).Hostname()
		}
		ports = append(ports, port)
	}
	return ports
}

// sendSample delivers the sample mails in turn, and says where the new one is.
func (d *door) sendSample(w http.ResponseWriter, r *http.Request) error {
	files, err := samples.ReadDir("samples")
	if err != nil {
		return err
	}
	stored, _ := d.box.Counts()
	sample, err := samples.ReadFile("samples/" + files[stored%int64(len(files))].Name())
	if err != nil {
		return err
	}
	now := time.Now()
	mail := strings.NewReplacer(
		"\n", "\r\n", "$DATE", now.Format(time.RFC1123Z), "$DAY", now.AddDate(0, 0, 7).Format("20060102"),
		"$CODE", fmt.Sprint(100_000+rand.IntN(900_000)), "$TOKEN", fmt.Sprintf("%016x", rand.Uint64()),
	).Replace(string(sample))
	m, err := d.box.Deliver(r.Context(), message.Envelope{}, message.Session{Via: "http", Remote: r.RemoteAddr}, strings.NewReader(mail))
	if err != nil {
		return err
	}
	w.Header().Set("Location", templates.Place{Base: d.options.BasePath}.Open(m.ID))
	w.WriteHeader(http.StatusCreated)
	return nil
}
