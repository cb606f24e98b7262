package ses

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"fmt"
	"net/http"

	"github.com/google/uuid"

	"github.com/catcher-mail/catcher/internal/provider"
)

const namespace = "http://ses.amazonaws.com/doc/2010-12-01/"

func resultV1(action string, result any) provider.Response {
	requestID := uuid.NewString()
	body := fmt.Sprintf(`<%[1]sResponse xmlns="%s">%s<ResponseMetadata><RequestId>%s</RequestId></ResponseMetadata></%[1]sResponse>`,
		action, namespace, element(action+"Result", result), requestID)
	return responseV1(http.StatusOK, requestID, body)
}

var errorsV1 = map[provider.Cause]apiError{
	provider.Invalid:     {http.StatusBadRequest, "InvalidParameterValue", "InvalidParameterValue"},
	provider.Malformed:   {http.StatusBadRequest, "MalformedInput", "InvalidParameterValue"},
	provider.TooLarge:    {http.StatusBadRequest, "InvalidParameterValue", "InvalidParameterValue"},
	provider.Throttled:   {http.StatusBadRequest, "Throttling", "AccountThrottled"},
	provider.Rejected:    {http.StatusBadRequest, "MessageRejected", "MessageRejected"},
	provider.Unavailable: {http.StatusServiceUnavailable, "ServiceUnavailable", "TransientFailure"},
}

func refuseV1(refusal *provider.Refusal) provider.Response {
	named := errorsV1[refusal.Cause]
	detail := struct{ Type, Code, Message string }{"Sender", cmp.Or(refusal.Code, named.code), refusal.Message}
	if refusal.Cause == provider.Unavailable {
		detail.Type = "Receiver"
	}
	requestID := uuid.NewString()
	body := fmt.Sprintf(`<ErrorResponse xmlns="%s">%s<RequestId>%s</RequestId></ErrorResponse>`,
		namespace, element("Error", detail), requestID)
	return responseV1(named.status, requestID, body)
}

func responseV1(status int, requestID, body string) provider.Response {
	header := http.Header{"Content-Type": {"text/xml"}, "X-Amzn-Requestid": {requestID}}
	return provider.Response{Status: status, Header: header, Body: []byte(body)}
}

// element encodes a struct under a name. The struct must be one that can be encoded.
func element(name string, value any) []byte {
	var encoded bytes.Buffer
	if err := xml.NewEncoder(&encoded).EncodeElement(value, xml.StartElement{Name: xml.Name{Local: name}}); err != nil {
		panic(err)
	}
	return encoded.Bytes()
}
