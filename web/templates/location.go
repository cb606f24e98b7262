// Package templates renders the inspector's pages. The *_templ.go files are made by `go tool templ generate`.
package templates

import (
	"net/url"

	"github.com/catcher-mail/catcher/internal/match"
)

// Location is the state that a page's URL holds. Its methods return the URLs of related views.
type Location struct {
	Base           string // "" or "/prefix"
	Search, Before string // the list's search and page
	Message, Tab   string // what the reading pane shows
}

// link builds a URL from a path and name, value pairs, leaving out the empty ones.
func (l Location) link(path string, pairs ...string) string {
	query := url.Values{}
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i+1] != "" {
			query.Set(pairs[i], pairs[i+1])
		}
	}
	if len(query) == 0 {
		return l.Base + path
	}
	return l.Base + path + "?" + query.Encode()
}

// Page returns the URL of the list's page of mail before a cursor.
func (l Location) Page(before string) string {
	return l.link("/", "q", l.Search, "before", before)
}

// Open returns the URL that shows a mail beside the same list.
func (l Location) Open(id string) string { return l.openTab(id, "") }

func (l Location) openTab(id, tab string) string {
	return l.link("/messages/"+id, "q", l.Search, "before", l.Before, "tab", tab)
}

func (l Location) searchURL(search string) string { return l.link("/", "q", search) }

func (l Location) searchByField(field, value string) string {
	return l.searchURL(match.SearchWord(field, value))
}

func (l Location) run(id string) string { return l.link("/runs/" + url.PathEscape(id)) }

func (l Location) api(path string) string { return l.link("/v1/messages/" + l.Message + path) }

// Section is an entry of the top bar.
type Section string

// The sections, by their names in the top bar.
const (
	MailSection    Section = "Mail"
	RunsSection    Section = "Runs"
	RefusedSection Section = "Refused"
	SetupSection   Section = "Setup"
)

// Page is the data for the layout around a pane.
type Page struct {
	Location
	Section Section
	Title   string
	Unread  int64
	Faults  int
	Static  string // the URL of the folder of script and style
	Version string
	List    *List // nil for a page that has no list
}
