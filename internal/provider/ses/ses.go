// Package ses serves both versions of Amazon SES's sending API. A v1 form is converted to the v2 request of the same
// meaning, so the two differ only in how they are read and answered.
package ses

import (
	"slices"

	"github.com/catcher-mail/catcher/internal/provider"
	"github.com/catcher-mail/catcher/internal/service"
)

const name = "ses"

// The quota is so high that a framework which paces itself by it never waits.
const (
	maxSendRate   = 100_000
	max24HourSend = 100_000_000
)

// The errors that are more exact than their cause's, by their v1 names.
const (
	codeInvalidAction   = "InvalidAction"
	codeInvalidTemplate = "InvalidTemplate"
	codeNoTemplate      = "TemplateDoesNotExist"
	codeTemplateExists  = "AlreadyExists"
)

type ses struct {
	key       *provider.Key
	templates *templateStore
}

// New returns the provider. It keeps its templates and its signing key in settings.
func New(settings service.Settings) provider.Provider {
	return &ses{key: provider.NewKey(settings, name, generateKey), templates: &templateStore{settings: settings}}
}

func (*ses) Name() string { return name }

func (p *ses) Routes() []provider.Route {
	certificate := provider.Route{Pattern: "GET " + certificatePath, Handle: p.serveCertificate, Refuse: refuseV2}
	return slices.Concat([]provider.Route{p.routeV1()}, p.routesV2(), []provider.Route{certificate})
}
