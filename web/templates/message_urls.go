package templates

import (
	"net/url"
	"path"

	"github.com/catcher-mail/catcher/internal/message"
)

// Attached says where an open mail is inside the stored one.
type Attached struct {
	Part          *message.Part
	ParentPath    string // as in ?attached=; empty if the parent is the stored mail
	ParentSubject string
}

// attachedPath is the open mail's value of ?attached=.
func (m *Message) attachedPath() string {
	if m.Attached == nil {
		return ""
	}
	return path.Join(m.Attached.ParentPath, m.Attached.Part.ID)
}

func (m *Message) pageURL(attachedPath, tab string) string {
	return m.link("/messages/"+m.ID, "q", m.Search, "before", m.Before, "attached", attachedPath, "tab", tab)
}

func (m *Message) tabURL(tab string) string { return m.pageURL(m.attachedPath(), tab) }

func (m *Message) attachedMailURL(p *message.Part) string {
	return m.pageURL(path.Join(m.attachedPath(), p.ID), "")
}

func (m *Message) contentURL(route string) string {
	return m.link("/messages/"+m.ID+route, "attached", m.attachedPath())
}

func (m *Message) partURL(p *message.Part) string {
	return m.contentURL("/parts/" + url.PathEscape(p.ID))
}

func (m *Message) rawURL() string {
	if m.Attached == nil {
		return m.api("/raw")
	}
	return m.link("/messages/"+m.ID+"/parts/"+url.PathEscape(m.Attached.Part.ID), "attached", m.Attached.ParentPath)
}
