package ses

import (
	"net/http"

	"github.com/google/uuid"

	"github.com/catcher-mail/catcher/internal/provider"
)

const maxMailSizeV2 = 40 << 20

func (p *ses) routesV2() []provider.Route {
	// route adapts a handler that returns the JSON of its answer.
	route := func(pattern string, handle func(*provider.Request) (provider.Object, error)) provider.Route {
		respond := func(r *provider.Request) (provider.Response, error) {
			result, err := handle(r)
			return responseV2(http.StatusOK, result), err
		}
		return provider.Route{Pattern: pattern, MaxMailSize: maxMailSizeV2, Handle: respond, Refuse: refuseV2}
	}
	return []provider.Route{
		route("POST /v2/email/outbound-emails", p.sendV2),
		route("POST /v2/email/outbound-bulk-emails", p.sendBulkV2),
		route("GET /v2/email/account", getAccountV2),
		route("POST /v2/email/templates", p.createTemplateV2),
		route("GET /v2/email/templates", p.listTemplatesV2),
		route("GET /v2/email/templates/{name}", p.getTemplateV2),
		route("PUT /v2/email/templates/{name}", p.updateTemplateV2),
		route("DELETE /v2/email/templates/{name}", p.deleteTemplateV2),
	}
}

func responseV2(status int, body provider.Object) provider.Response {
	response := provider.JSON(status, body)
	response.Header.Set("X-Amzn-Requestid", uuid.NewString())
	return response
}

func (p *ses) sendV2(r *provider.Request) (provider.Object, error) {
	var request sendRequest
	refusal := provider.DecodeJSON(r.Body, &request)
	id, err := p.send(r, request, refusal)
	return provider.Object{"MessageId": id}, err
}

func (p *ses) sendBulkV2(r *provider.Request) (provider.Object, error) {
	var bulk bulkRequest
	refusal := provider.DecodeJSON(r.Body, &bulk)
	mails, err := p.sendBulk(r, bulk, refusal)
	if err != nil {
		return nil, err
	}
	var results []provider.Object
	for _, m := range mails {
		if m.Refusal != nil {
			results = append(results, provider.Object{"Status": errorsV2[m.Refusal.Cause].bulkStatus, "Error": m.Refusal.Message})
		} else {
			results = append(results, provider.Object{"Status": "SUCCESS", "MessageId": m.ID})
		}
	}
	return provider.Object{"BulkEmailEntryResults": results}, nil
}

func getAccountV2(*provider.Request) (provider.Object, error) {
	return provider.Object{
		"SendingEnabled":          true,
		"ProductionAccessEnabled": true,
		"EnforcementStatus":       "HEALTHY",
		"SendQuota":               provider.Object{"MaxSendRate": maxSendRate, "Max24HourSend": max24HourSend, "SentLast24Hours": 0},
	}, nil
}

type namedTemplateV2 struct {
	TemplateName    string
	TemplateContent template
}

func (p *ses) createTemplateV2(r *provider.Request) (provider.Object, error) {
	var body namedTemplateV2
	if refusal := provider.DecodeJSON(r.Body, &body); refusal != nil {
		return nil, refusal
	}
	return provider.Object{}, p.templates.create(body.TemplateName, body.TemplateContent)
}

func (p *ses) updateTemplateV2(r *provider.Request) (provider.Object, error) {
	var body namedTemplateV2
	if refusal := provider.DecodeJSON(r.Body, &body); refusal != nil {
		return nil, refusal
	}
	return provider.Object{}, p.templates.update(r.HTTP.PathValue("name"), body.TemplateContent)
}

func (p *ses) getTemplateV2(r *provider.Request) (provider.Object, error) {
	name := r.HTTP.PathValue("name")
	t, err := p.templates.get(name)
	return provider.Object{"TemplateName": name, "TemplateContent": t}, err
}

func (p *ses) deleteTemplateV2(r *provider.Request) (provider.Object, error) {
	name := r.HTTP.PathValue("name")
	if _, err := p.templates.get(name); err != nil {
		return nil, err
	}
	return provider.Object{}, p.templates.delete(name)
}

func (p *ses) listTemplatesV2(*provider.Request) (provider.Object, error) {
	list, err := p.templates.list()
	metadata := []provider.Object{}
	for _, listed := range list {
		metadata = append(metadata, provider.Object{"TemplateName": listed.Name, "CreatedTimestamp": listed.Created.Unix()})
	}
	return provider.Object{"TemplatesMetadata": metadata}, err
}

// apiError is how one version of the API names an error, for a whole request and for one entry of a bulk send.
type apiError struct {
	status     int
	code       string
	bulkStatus string
}

var errorsV2 = map[provider.Cause]apiError{
	provider.Invalid:     {http.StatusBadRequest, "BadRequestException", "INVALID_PARAMETER"},
	provider.Malformed:   {http.StatusBadRequest, "BadRequestException", "INVALID_PARAMETER"},
	provider.TooLarge:    {http.StatusBadRequest, "BadRequestException", "INVALID_PARAMETER"},
	provider.Throttled:   {http.StatusTooManyRequests, "TooManyRequestsException", "ACCOUNT_THROTTLED"},
	provider.Rejected:    {http.StatusBadRequest, "MessageRejected", "MESSAGE_REJECTED"},
	provider.Unavailable: {http.StatusInternalServerError, "InternalServiceErrorException", "TRANSIENT_FAILURE"},
}

func refuseV2(refusal *provider.Refusal) provider.Response {
	named := errorsV2[refusal.Cause]
	switch refusal.Code {
	case codeNoTemplate:
		named = apiError{status: http.StatusNotFound, code: "NotFoundException"}
	case codeTemplateExists:
		named = apiError{status: http.StatusBadRequest, code: "AlreadyExistsException"}
	}
	response := responseV2(named.status, provider.Object{"message": refusal.Message})
	response.Header.Set("X-Amzn-Errortype", named.code)
	return response
}
