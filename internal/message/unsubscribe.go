package message

import "strings"

// UnsubscribeItem is one entry of a List-Unsubscribe header, as it was written.
type UnsubscribeItem struct {
	Text   string // what follows the "<"
	Closed bool   // a ">" ends it
}

// UnsubscribeItems splits the List-Unsubscribe header, which is a list of <URL> (RFC 2369 section 2).
func (h Head) UnsubscribeItems() []UnsubscribeItem {
	var items []UnsubscribeItem
	for _, rest := range strings.Split(h.Get("List-Unsubscribe"), "<")[1:] {
		text, _, closed := strings.Cut(rest, ">")
		items = append(items, UnsubscribeItem{Text: text, Closed: closed})
	}
	return items
}

// UnsubscribeURLs returns the URLs of the List-Unsubscribe header, without the white space that folding leaves.
func (h Head) UnsubscribeURLs() []string {
	var urls []string
	for _, item := range h.UnsubscribeItems() {
		if item.Closed {
			urls = append(urls, strings.Join(strings.Fields(item.Text), ""))
		}
	}
	return urls
}
