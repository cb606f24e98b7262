package provider

import (
	"bytes"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"net/url"
	"slices"
)

// maxFormParts is the limit that url.ParseQuery has for the other kind of form.
const maxFormParts = 10_000

// Form is a URL-encoded or multipart body.
type Form struct {
	url.Values
	Files []File
}

// File is a file in a multipart form.
type File struct {
	Field, Filename, ContentType string
	Content                      []byte
}

// ParseForm reads the body as a form.
func (r *Request) ParseForm() (*Form, *Refusal) {
	form := &Form{Values: url.Values{}}
	var err error
	mediaType, parameters, _ := mime.ParseMediaType(r.HTTP.Header.Get("Content-Type"))
	switch mediaType {
	case "multipart/form-data":
		err = form.readParts(r.Body, parameters["boundary"])
	case "application/json":
		err = errors.New("this route takes a form, not JSON")
	default:
		form.Values, err = url.ParseQuery(string(r.Body))
	}
	if err != nil {
		return nil, malformedf("The body is not a valid form: %v.", err)
	}
	r.form = form
	return form, nil
}

// readParts is used in place of ReadForm, which loses the order of files and may write them to disk.
func (f *Form) readParts(body []byte, boundary string) error {
	parts := multipart.NewReader(bytes.NewReader(body), boundary)
	contents := bytes.NewBuffer(make([]byte, 0, len(body)+bytes.MinRead)) // one allocation holds all parts
	for range maxFormParts {
		part, err := parts.NextPart()
		if err == io.EOF { //nolint:errorlint // a wrapped EOF is a form that was cut off
			return nil
		}
		if err != nil {
			return err
		}
		start := contents.Len()
		if _, err := contents.ReadFrom(part); err != nil {
			return err
		}
		content := slices.Clip(contents.Bytes()[start:])
		if part.FileName() == "" {
			f.Add(part.FormName(), string(content))
			continue
		}
		f.Files = append(f.Files, File{
			Field:       part.FormName(),
			Filename:    part.FileName(),
			ContentType: part.Header.Get("Content-Type"),
			Content:     content,
		})
	}
	return errors.New("it has too many fields")
}
