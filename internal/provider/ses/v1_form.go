package ses

import (
	"net/url"
	"strconv"

	"github.com/segmentio/asm/base64"

	"github.com/catcher-mail/catcher/internal/provider"
)

// form is the body of a v1 request. A field's name is a path, in which a list's members are NAME.member.1 and so on.
type form struct {
	url.Values
	paths map[string]bool // every field's name, and every start of one that ends before a dot
}

// maxPathLength is far above that of any field of the API.
const maxPathLength = 200

func newForm(values url.Values) form {
	f := form{Values: values, paths: map[string]bool{}}
	for name := range values {
		f.paths[name] = true
		for i, char := range name[:min(len(name), maxPathLength)] {
			if char == '.' {
				f.paths[name[:i]] = true
			}
		}
	}
	return f
}

// members returns the paths of a list's members.
func (f form) members(list string) []string {
	var paths []string
	for n := 1; ; n++ {
		path := list + ".member." + strconv.Itoa(n)
		if !f.paths[path] {
			return paths
		}
		paths = append(paths, path)
	}
}

func (f form) list(path string) []string {
	var values []string
	for _, member := range f.members(path) {
		values = append(values, f.Get(member))
	}
	return values
}

func (f form) text(path string) *text {
	if !f.Has(path + ".Data") {
		return nil
	}
	return &text{Data: f.Get(path + ".Data")}
}

func (f form) bytes(path string) ([]byte, *provider.Refusal) {
	decoded, err := base64.StdEncoding.DecodeString(f.Get(path))
	if err != nil {
		return nil, provider.Invalidf("%s is not base64: %v.", path, err)
	}
	return decoded, nil
}

func (f form) tags(path string) []tag {
	var tags []tag
	for _, member := range f.members(path) {
		tags = append(tags, tag{Name: f.Get(member + ".Name"), Value: f.Get(member + ".Value")})
	}
	return tags
}

func (f form) destination(path string) destination {
	return destination{
		ToAddresses:  f.list(path + ".ToAddresses"),
		CcAddresses:  f.list(path + ".CcAddresses"),
		BccAddresses: f.list(path + ".BccAddresses"),
	}
}

func (f form) sendRequest(c content) sendRequest {
	return sendRequest{
		FromEmailAddress:     f.Get("Source"),
		ReplyToAddresses:     f.list("ReplyToAddresses"),
		Destination:          f.destination("Destination"),
		Content:              c,
		EmailTags:            f.tags("Tags"),
		ConfigurationSetName: f.Get("ConfigurationSetName"),
	}
}

func (f form) templateContent(dataPath string) templateContent {
	return templateContent{TemplateName: f.Get("Template"), TemplateArn: f.Get("TemplateArn"), TemplateData: f.Get(dataPath)}
}

func (f form) bulkRequest() bulkRequest {
	bulk := bulkRequest{
		FromEmailAddress:     f.Get("Source"),
		ReplyToAddresses:     f.list("ReplyToAddresses"),
		DefaultEmailTags:     f.tags("DefaultTags"),
		ConfigurationSetName: f.Get("ConfigurationSetName"),
	}
	bulk.DefaultContent.Template = f.templateContent("DefaultTemplateData")
	for _, member := range f.members("Destinations") {
		entry := bulkEntry{
			Destination:     f.destination(member + ".Destination"),
			ReplacementTags: f.tags(member + ".ReplacementTags"),
		}
		entry.ReplacementEmailContent.ReplacementTemplate.ReplacementTemplateData = f.Get(member + ".ReplacementTemplateData")
		bulk.BulkEmailEntries = append(bulk.BulkEmailEntries, entry)
	}
	return bulk
}

func (f form) template() template {
	return template{Subject: f.Get("Template.SubjectPart"), Text: f.Get("Template.TextPart"), HTML: f.Get("Template.HtmlPart")}
}
