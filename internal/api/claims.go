package api

import (
	"cmp"
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/catcher-mail/catcher/internal/inbox"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/optional"
)

func (d *door) claimRoutes() {
	route(d, operation("claim", "POST /v1/claims", "Wait for a mail and take it, or be told why not"), d.claim,
		http.StatusCreated, http.StatusFailedDependency)
	route(d, operation("releaseClaim", "DELETE /v1/claims/{id}", "Give a claimed mail back"),
		func(_ context.Context, in *byID) (*struct{}, error) { return nil, d.box.Release(in.ID) }, http.StatusNoContent)
	route(d, operation("expect", "POST /v1/expectations", "Check that exactly so many mails come"), d.expect,
		http.StatusOK, http.StatusFailedDependency)
}

// Site is where the caller reaches us, for links that a person will follow.
type Site struct{ origin string }

// Resolve implements huma.Resolver.
func (s *Site) Resolve(ctx huma.Context) []error {
	s.origin = cmp.Or(ctx.Header("X-Forwarded-Proto"), "http") + "://" + cmp.Or(ctx.Header("X-Forwarded-Host"), ctx.Host())
	return nil
}

func (d *door) linkRun(site Site, receipt *inbox.Receipt) {
	if receipt != nil && receipt.RunID != nil {
		receipt.RunURL = new(site.origin + d.options.BasePath + "/runs/" + *receipt.RunID)
	}
}

func (d *door) claim(ctx context.Context, in *struct {
	Site
	Key  string `header:"Idempotency-Key" maxLength:"255" doc:"A repeat with the same key gets the same receipt, and takes no more mail."`
	Body *inbox.ClaimRequest
},
) (*reply[*inbox.Receipt], error) {
	request := optional.OrZero(in.Body)
	request.Key = in.Key
	receipt, err := d.box.Claim(ctx, request)
	if err != nil {
		return nil, err
	}
	d.linkRun(in.Site, receipt)
	d.linkRun(in.Site, receipt.Redacted)
	if receipt.Verdict != match.VerdictClaimed {
		return answer(http.StatusFailedDependency, receipt, nil)
	}
	return answer(http.StatusCreated, receipt, nil)
}

func (d *door) expect(ctx context.Context, in *struct{ Body inbox.ExpectRequest }) (*reply[inbox.Expectation], error) {
	outcome, err := d.box.Expect(ctx, in.Body)
	if !outcome.Met() {
		return answer(http.StatusFailedDependency, outcome, err)
	}
	return answer(http.StatusOK, outcome, err)
}
