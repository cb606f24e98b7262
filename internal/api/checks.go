package api

import (
	"context"
	"net/http"

	"github.com/catcher-mail/catcher/internal/check"
	"github.com/catcher-mail/catcher/internal/check/links"
	"github.com/catcher-mail/catcher/internal/check/spam"
)

// These give the bodies names of their own in the OpenAPI document.
type (
	Checks           check.Report
	LinkCheck        links.Report
	LinkCheckOptions links.Options
	SpamScore        spam.Report
)

func (d *door) checkRoutes() {
	route(d, operation("getChecks", "GET /v1/messages/{id}/checks", "Find what is wrong with a mail, without using the network"),
		func(_ context.Context, in *byID) (*reply[Checks], error) {
			report, err := d.box.Checks(in.ID)
			return answer(http.StatusOK, Checks(report), err)
		}, http.StatusOK)
	route(d, operation("checkLinks", "POST /v1/messages/{id}/checks/links", "Open a mail's links, on the hosts named in --check-links"),
		d.checkLinks, http.StatusOK)
	route(d, operation("checkSpam", "POST /v1/messages/{id}/checks/spam", "Get a mail's score from SpamAssassin or Rspamd"),
		func(ctx context.Context, in *byID) (*reply[SpamScore], error) {
			report, err := d.box.CheckSpam(ctx, in.ID)
			return answer(http.StatusOK, SpamScore(report), err)
		}, http.StatusOK)
}

func (d *door) checkLinks(ctx context.Context, in *struct {
	ID   string `path:"id"`
	Body *LinkCheckOptions
},
) (*reply[LinkCheck], error) {
	var options links.Options
	if in.Body != nil {
		options = links.Options(*in.Body)
	}
	report, err := d.box.CheckLinks(ctx, in.ID, options)
	return answer(http.StatusOK, LinkCheck(report), err)
}
