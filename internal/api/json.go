package api

import (
	"encoding/json"
	"errors"

	"github.com/danielgtaylor/huma/v2"

	"github.com/catcher-mail/catcher/internal/jsonstream"
)

func jsonFormat() huma.Format {
	return huma.Format{Marshal: jsonstream.Encoder{}.Encode, Unmarshal: unmarshal}
}

// unmarshal accepts 1500.0 as an integer, as JSON Schema does. Python writes that for 1.5 * 1000.
func unmarshal(data []byte, into any) error {
	err := json.Unmarshal(data, into)
	if _, mistyped := errors.AsType[*json.UnmarshalTypeError](err); !mistyped {
		return err
	}
	// Encoding the value again writes 1500.0 as 1500.
	var value any
	if err := json.Unmarshal(data, &value); err != nil {
		return err
	}
	normalized, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return json.Unmarshal(normalized, into)
}
