// Package templates draws the inspector's pages. The *_templ.go files are made by `go tool templ generate`.
package templates

import (
	"net/url"
	"strings"
)

// Place is what a URL says of a view. Its methods give the URLs of the views next to it.
type Place struct {
	Base           string // "" or "/prefix"
	Search, Before string // the list's search and page
	Message, Tab   string // what the reading pane shows
}

// link makes a URL from a path and pairs of name and value, leaving out the empty ones.
func (p Place) link(path string, pairs ...string) string {
	query := url.Values{}
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i+1] != "" {
			query.Set(pairs[i], pairs[i+1])
		}
	}
	if len(query) == 0 {
		return p.Base + path
	}
	return p.Base + path + "?" + query.Encode()
}

// Page is the list's page of mail before a cursor.
func (p Place) Page(before string) string { return p.link("/", "q", p.Search, "before", before) }

// Open is a mail beside the same list.
func (p Place) Open(id string) string { return p.openTab(id, "") }

func (p Place) openTab(id, tab string) string {
	return p.link("/messages/"+id, "q", p.Search, "before", p.Before, "tab", tab)
}

func (p Place) find(search string) string { return p.link("/", "q", search) }

func (p Place) narrow(field, value string) string { return p.find(searchWord(field, value)) }

func searchWord(field, value string) string {
	if strings.Contains(value, " ") {
		value = `"` + value + `"`
	}
	return field + ":" + value
}

func (p Place) run(id string) string { return p.link("/runs/" + url.PathEscape(id)) }

func (p Place) api(path string) string { return p.link("/v1/messages/" + p.Message + path) }

// Section is one of the places that the top bar leads to.
type Section string

// The sections, by their names in the top bar.
const (
	MailSection    Section = "Mail"
	RunsSection    Section = "Runs"
	RefusedSection Section = "Refused"
	SetupSection   Section = "Setup"
)

// Page is what surrounds a pane.
type Page struct {
	Place
	Section Section
	Title   string
	Unread  int64
	Faults  int
	Static  string // the URL of the folder of script and style
	Version string
	List    *List // nil for a page that has no list
}
