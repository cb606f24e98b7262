package api

import (
	"context"
	"net/http"

	"github.com/catcher-mail/catcher/internal/handoff"
	"github.com/catcher-mail/catcher/internal/optional"
	"github.com/catcher-mail/catcher/internal/verdict"
)

type claimHandlers struct {
	claims   *handoff.Claims
	basePath string
}

func (h claimHandlers) register(r router) {
	op := operation("claim", "POST /v1/claims", "Wait for a mail and claim it, or be told why not")
	route(r, op, h.claim, http.StatusCreated, http.StatusFailedDependency)

	op = operation("releaseClaim", "DELETE /v1/claims/{id}", "Undo a claim, so that the mail can be claimed again")
	route(r, op, h.unclaim, http.StatusNoContent)

	op = operation("expect", "POST /v1/expectations", "Check that an exact number of mails arrive")
	route(r, op, h.expect, http.StatusOK, http.StatusFailedDependency)
}

type claimInput struct {
	Site
	Key  string `header:"Idempotency-Key" maxLength:"255" doc:"A repeat with the same key returns the same receipt, and claims no more mail."`
	Body *handoff.ClaimRequest
}

func (h claimHandlers) claim(ctx context.Context, in *claimInput) (*response[*handoff.Receipt], error) {
	request := optional.OrZero(in.Body)
	request.Key = in.Key
	receipt, err := h.claims.Claim(ctx, request)
	if err != nil {
		return nil, err
	}
	in.setRunURL(receipt, h.basePath)
	in.setRunURL(receipt.Redacted, h.basePath)
	if receipt.Verdict != verdict.Claimed {
		return respond(http.StatusFailedDependency, receipt), nil
	}
	return respond(http.StatusCreated, receipt), nil
}

func (h claimHandlers) unclaim(_ context.Context, in *idInput) (*noContent, error) {
	return nil, h.claims.Unclaim(in.ID)
}

type expectInput struct {
	Body handoff.ExpectRequest
}

func (h claimHandlers) expect(ctx context.Context, in *expectInput) (*response[handoff.Expectation], error) {
	outcome, err := h.claims.Expect(ctx, in.Body)
	if err != nil {
		return nil, err
	}
	if !outcome.Met() {
		return respond(http.StatusFailedDependency, outcome), nil
	}
	return respond(http.StatusOK, outcome), nil
}
