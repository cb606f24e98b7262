// Package support says which of a mail's HTML and CSS fails in which mail client, from the tests at caniemail.com.
package support

// ClientSupport is how well mail clients support a mail's HTML. Both lists are empty for a mail without HTML.
type ClientSupport struct {
	DataDate string    `json:"dataDate" doc:"The day of the caniemail.com data, as 2006-01-02."`
	Clients  []Client  `json:"clients" doc:"The most used clients first."`
	Features []Feature `json:"features" doc:"What the mail uses that some client lacks, what the most used clients lack first, and what is harmless last."`
}

// Client counts the mail's features by what one client makes of them. Features not tested there are left out.
type Client struct {
	Name        string `json:"name" doc:"Such as Outlook (Windows)."`
	Family      string `json:"family" doc:"Such as Outlook."`
	MostUsed    bool   `json:"mostUsed" doc:"It is of Gmail, Outlook, Apple Mail or Yahoo."`
	Supported   int    `json:"supported"`
	Partial     int    `json:"partial"`
	Unsupported int    `json:"unsupported"`
}

// Feature is an element, attribute, property or the like that the mail uses.
type Feature struct {
	Name        string   `json:"name" doc:"Such as border-radius."`
	URL         string   `json:"url" doc:"Its page at caniemail.com."`
	Line        int      `json:"line" doc:"The line of the HTML where it is first used."`
	Uses        int      `json:"uses"`
	Harmless    bool     `json:"harmless" doc:"A client that lacks it still lays the mail out as meant."`
	Unsupported []string `json:"unsupported" doc:"Names of clients."`
	Partial     []string `json:"partial" doc:"Names of clients."`
	Notes       []Note   `json:"notes"`
	Supported   []string `json:"-"` // names of clients; the rest were not tested
}

// Note says how some clients fall short.
type Note struct {
	Text    string   `json:"text"`
	Clients []string `json:"clients"`
}
