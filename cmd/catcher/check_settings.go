package main

import (
	"fmt"
	"net"
	"net/url"
	"strconv"
	"strings"

	"github.com/catcher-mail/catcher/internal/check/spam"
	"github.com/catcher-mail/catcher/internal/inbox"
	"github.com/catcher-mail/catcher/internal/shell"
)

type checkSettings struct {
	shell.DKIMKeys
	CheckLinks   []host `placeholder:"HOST" help:"Hosts whose links the link check may open, such as localhost:3000. Without a port, any port."`
	Spamassassin host   `xor:"spam" placeholder:"HOST:783" help:"A SpamAssassin server (spamd) to ask for spam scores."`
	Rspamd       host   `xor:"spam" placeholder:"HOST:11333" help:"An Rspamd server to ask for spam scores."`
}

func (s checkSettings) checkOptions() (options inbox.CheckOptions) {
	options.Keys = s.DKIMKey
	for _, h := range s.CheckLinks {
		options.LinkHosts = append(options.LinkHosts, h.Host)
	}
	if s.Spamassassin.Host != "" {
		options.Spam = spam.SpamAssassin(s.Spamassassin.withPort("783"))
	} else if s.Rspamd.Host != "" {
		options.Spam = spam.Rspamd(s.Rspamd.withPort("11333"))
	}
	return options
}

// host is a name or an IP address, with or without a port. It may be pasted as a URL with no path.
type host struct{ Host string }

func (h *host) UnmarshalText(text []byte) error {
	value := strings.TrimSpace(string(text))
	value = strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(value, "http://"), "https://"), "/")
	if net.ParseIP(value) != nil && strings.Contains(value, ":") {
		value = "[" + value + "]"
	}
	u, err := url.Parse("//" + value)
	if err == nil && u.Port() != "" {
		_, err = strconv.ParseUint(u.Port(), 10, 16)
	}
	if err != nil || u.Host != value || strings.Trim(u.Hostname(), "0123456789") == "" || strings.Contains(value, "*") {
		return fmt.Errorf("%q is not a host such as localhost:3000 or app.example.com, with no path or wildcard", text)
	}
	h.Host = value
	return nil
}

func (h host) withPort(otherwise string) string {
	u := url.URL{Host: h.Host}
	if u.Port() != "" {
		return h.Host
	}
	return net.JoinHostPort(u.Hostname(), otherwise)
}
