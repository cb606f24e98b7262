package message

// Field returns the value of the part's first header field with this name, with its encoded words as sent, or "".
func (p *Part) Field(name string) string {
	return headerToUTF8(rawValue(p.Headers, name), p.Charset)
}

// Params returns the parameters of a field such as Content-Type by their lower-case names. RFC 2231 pieces and encoded
// words are left for the reader to join and decode.
func (p *Part) Params(field string) map[string]string {
	params := map[string]string{}
	media := parseMediaType(rawValue(p.Headers, field))
	for _, param := range media.params {
		if _, repeated := params[param.key]; !repeated && param.key != "" {
			params[param.key] = headerToUTF8(param.value, p.Charset)
		}
	}
	return params
}
