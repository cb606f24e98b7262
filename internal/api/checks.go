package api

import (
	"context"
	"net/http"

	"github.com/catcher-mail/catcher/internal/check"
	"github.com/catcher-mail/catcher/internal/check/links"
	"github.com/catcher-mail/catcher/internal/check/spam"
	"github.com/catcher-mail/catcher/internal/checker"
)

// These types name the bodies in the OpenAPI document, where all three reports would be "Report".
type (
	Checks           check.Report
	LinkCheck        links.Report
	LinkCheckOptions links.Options
	SpamScore        spam.Report
)

type checkHandlers struct {
	checks *checker.Service
}

func (h checkHandlers) register(r router) {
	op := operation("getChecks", "GET /v1/messages/{id}/checks",
		"Find what is wrong with a mail, without using the network")
	route(r, op, h.get, http.StatusOK)

	op = operation("checkLinks", "POST /v1/messages/{id}/checks/links",
		"Open a mail's links, on the hosts named in --check-links")
	route(r, op, h.checkLinks, http.StatusOK)

	op = operation("checkSpam", "POST /v1/messages/{id}/checks/spam", "Get a mail's score from SpamAssassin or Rspamd")
	route(r, op, h.checkSpam, http.StatusOK)
}

func (h checkHandlers) get(ctx context.Context, in *idInput) (*response[Checks], error) {
	report, err := h.checks.Check(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	return respond(http.StatusOK, Checks(report)), nil
}

type checkLinksInput struct {
	ID   string `path:"id"`
	Body *LinkCheckOptions
}

func (h checkHandlers) checkLinks(ctx context.Context, in *checkLinksInput) (*response[LinkCheck], error) {
	var options links.Options
	if in.Body != nil {
		options = links.Options(*in.Body)
	}
	report, err := h.checks.CheckLinks(ctx, in.ID, options)
	if err != nil {
		return nil, err
	}
	return respond(http.StatusOK, LinkCheck(report)), nil
}

func (h checkHandlers) checkSpam(ctx context.Context, in *idInput) (*response[SpamScore], error) {
	report, err := h.checks.CheckSpam(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	return respond(http.StatusOK, SpamScore(report)), nil
}
