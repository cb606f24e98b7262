package ses

import (
	"encoding/json"
	"regexp"
	"slices"
	"sync"
	"time"

	"github.com/catcher-mail/catcher/internal/provider"
	"github.com/catcher-mail/catcher/internal/service"
)

// templateStore keeps each template in a setting of its own, so that a send reads only one. Another lists them.
type templateStore struct {
	settings service.Settings
	mu       sync.Mutex // for changes
}

const listSetting = "ses templates"

func templateSetting(name string) string { return "ses template " + name }

type listedTemplate struct {
	Name    string
	Created time.Time
}

var templateName = regexp.MustCompile(`^[A-Za-z0-9_-]{1,64}$`)

func noSuchTemplate(name string) *provider.Refusal {
	return provider.Invalidf("Template %.100s does not exist.", name).WithCode(codeNoTemplate)
}

// find returns nil if there is no such template.
func (s *templateStore) find(name string) (*template, error) {
	var t *template
	err := s.read(templateSetting(name), &t)
	return t, err
}

// get is find, but refuses a name that has no template.
func (s *templateStore) get(name string) (template, error) {
	t, err := s.find(name)
	if err != nil {
		return template{}, err
	}
	if t == nil {
		return template{}, noSuchTemplate(name)
	}
	return *t, nil
}

func (s *templateStore) list() ([]listedTemplate, error) {
	var list []listedTemplate
	err := s.read(listSetting, &list)
	return list, err
}

func (s *templateStore) create(name string, t template) error {
	if !templateName.MatchString(name) {
		return provider.Invalidf("A template's name has 1 to 64 letters, digits, underscores and dashes.")
	}
	if _, refusal := t.parse(); refusal != nil {
		return refusal
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	list, err := s.list()
	if err != nil {
		return err
	}
	if slices.ContainsFunc(list, func(listed listedTemplate) bool { return listed.Name == name }) {
		return provider.Invalidf("Template %s already exists.", name).WithCode(codeTemplateExists)
	}
	if err := s.write(templateSetting(name), t); err != nil {
		return err
	}
	return s.write(listSetting, append(list, listedTemplate{Name: name, Created: time.Now().UTC()}))
}

func (s *templateStore) update(name string, t template) error {
	if _, refusal := t.parse(); refusal != nil {
		return refusal
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, err := s.get(name); err != nil {
		return err
	}
	return s.write(templateSetting(name), t)
}

// delete succeeds also if there is no such template.
func (s *templateStore) delete(name string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	list, err := s.list()
	if err != nil {
		return err
	}
	list = slices.DeleteFunc(list, func(listed listedTemplate) bool { return listed.Name == name })
	if err := s.write(listSetting, list); err != nil {
		return err
	}
	return s.write(templateSetting(name), nil)
}

func (s *templateStore) read(setting string, into any) error {
	stored, err := s.settings.Get(setting)
	if err != nil || stored == nil {
		return err
	}
	return json.Unmarshal(stored, into)
}

func (s *templateStore) write(setting string, value any) error {
	encoded, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return s.settings.Set(setting, encoded)
}
