package webhook

import (
	"errors"
	"net/url"
	"strings"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

// URL is where a webhook goes. Only its host may be shown.
type URL struct{ full, host string }

// UnmarshalText does not quote a bad URL, since it may hold a token.
func (u *URL) UnmarshalText(text []byte) error {
	full := strings.TrimSpace(string(text))
	parsed, err := url.Parse(full)
	if err != nil || !isHTTP(parsed) {
		return errors.New("give URLs such as http://app:3000/hooks/mail; " +
			"a comma separates two, so write one within a URL as %2C")
	}
	*u = URL{full: full, host: parsed.Host}
	return nil
}

func isHTTP(u *url.URL) bool {
	return (u.Scheme == "http" || u.Scheme == "https") && u.Hostname() != ""
}

// Secret signs webhooks. The zero value leaves them unsigned.
type Secret struct{ signer *standardwebhooks.Webhook }

// UnmarshalText reads a secret exactly as receivers' libraries do.
func (s *Secret) UnmarshalText(text []byte) error {
	signer, err := standardwebhooks.NewWebhook(strings.TrimSpace(string(text)))
	if err != nil {
		return errors.New("write it as whsec_ and base64; make one with: echo whsec_$(openssl rand -base64 32)")
	}
	s.signer = signer
	return nil
}
