package api

import (
	"cmp"

	"github.com/danielgtaylor/huma/v2"

	"github.com/catcher-mail/catcher/internal/handoff"
)

// Site is the origin at which the caller reaches catcher. An input that embeds it can build links for a person.
type Site struct{ origin string }

// Resolve implements huma.Resolver.
func (s *Site) Resolve(ctx huma.Context) []error {
	scheme := cmp.Or(ctx.Header("X-Forwarded-Proto"), "http")
	host := cmp.Or(ctx.Header("X-Forwarded-Host"), ctx.Host())
	s.origin = scheme + "://" + host
	return nil
}

// setRunURL links a receipt to its own entry on its run's page in the inspector.
func (s *Site) setRunURL(receipt *handoff.Receipt, basePath string) {
	if receipt == nil || receipt.RunID == nil {
		return
	}
	link := s.origin + basePath + "/runs/" + *receipt.RunID
	if receipt.ID != "" {
		// The parameter picks the page, and the fragment the place on it.
		link += "?at=" + receipt.ID + "#at-" + receipt.ID
	}
	receipt.RunURL = &link
}
