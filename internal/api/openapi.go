package api

import (
	"reflect"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/catcher-mail/catcher/internal/check/support"
	"github.com/catcher-mail/catcher/internal/fault"
	"github.com/catcher-mail/catcher/internal/jsonstream"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/view"
)

func humaConfig(options Options) huma.Config {
	config := huma.DefaultConfig("catcher", options.Version)
	config.Info.Description = "A test gets the right mail, exactly once, with its code and link, or is told why not."
	config.Servers = []*huma.Server{{URL: options.BasePath + "/"}}
	config.DocsPath = "" // the page loads from a CDN
	config.SchemasPath = ""
	config.CreateHooks = nil // the default hook adds $schema to every body
	config.Formats = map[string]huma.Format{"application/json": jsonFormat(), "json": jsonFormat()}
	config.RejectUnknownQueryParameters = true
	config.Components.Schemas = huma.NewMapRegistry("#/components/schemas/", schemaName)
	config.Components.Schemas.RegisterTypeAlias(
		reflect.TypeFor[jsonstream.List[view.ListedMessage]](), reflect.TypeFor[[]view.ListedMessage]())
	config.Components.Schemas.RegisterTypeAlias(reflect.TypeFor[message.Time](), reflect.TypeFor[time.Time]())
	config.Components.SecuritySchemes = map[string]*huma.SecurityScheme{
		"basicAuth": {Type: "http", Scheme: "basic", Description: "The login from --auth. Without that flag, none is needed."},
	}
	config.Security = []map[string][]string{{"basicAuth": {}}, {}} // the empty entry makes the login optional
	return config
}

// schemaName is a type's name, unless that says too little or is one that generated clients use themselves.
func schemaName(t reflect.Type, hint string) string {
	name := huma.DefaultSchemaNamer(t, hint)
	switch t {
	case reflect.TypeFor[fault.Request](), reflect.TypeFor[fault.Rule]():
		return "Fault" + name
	case reflect.TypeFor[support.Client]():
		return "MailClient"
	}
	return name
}
