package main

import (
	"net"
	"net/http"

	"github.com/catcher-mail/catcher/internal/web"
	"github.com/catcher-mail/catcher/web/templates"
)

func (s *server) inspector() http.Handler {
	options := web.Options{BasePath: string(s.settings.BasePath), Version: version(), CanRelease: s.release != nil}
	for _, door := range [][2]string{{"smtp", "SMTP"}, {"starttls", "STARTTLS"}, {"smtps", "TLS"}} {
		if host, port, err := net.SplitHostPort(string(s.bound(door[0]))); err == nil {
			options.Ports = append(options.Ports, templates.Port{Name: door[1], Host: host, Port: port})
		}
	}
	return web.New(s.box, options)
}
