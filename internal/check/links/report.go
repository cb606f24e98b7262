// Package links opens a mail's links, on named hosts only, to see whether they work.
package links

// Options say which links may be opened although that may spend them.
type Options struct {
	OpenActionLink bool `json:"openActionLink,omitempty" doc:"Also open the action link, which may spend it."`
	OpenOneClick   bool `json:"openOneClick,omitempty" doc:"Also open the other links that may act when opened, such as unsubscribe links and those with a token."`
}

// The names of the Options.
const (
	OptionActionLink = "openActionLink"
	OptionOneClick   = "openOneClick"
)

// Report is what came of each web link and remote image, in the mail's order.
type Report struct {
	Links   []Result `json:"links"`
	Broken  int      `json:"broken"`
	Skipped int      `json:"skipped"`
}

// Outcome is what came of one link.
type Outcome string

// A link is skipped if it, or a redirect from it, was not opened.
const (
	OK      Outcome = "ok"
	Broken  Outcome = "broken"
	Skipped Outcome = "skipped"
)

// Result is one link's outcome.
type Result struct {
	URL     string  `json:"url"`
	Outcome Outcome `json:"outcome" enum:"ok,broken,skipped"`
	Status  int     `json:"status" doc:"The last HTTP status, or 0 if there was none."`
	Detail  string  `json:"detail" doc:"What was answered, or why the link was not opened."`

	AllowWith string `json:"allowWith,omitempty" enum:"openActionLink,openOneClick" doc:"The option without which this link is skipped."`
}
