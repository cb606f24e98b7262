package api

import (
	"net/http"
	"strconv"

	"github.com/danielgtaylor/huma/v2"
)

// describeStatuses documents the further statuses that come with the same body as the first.
func (d *door) describeStatuses(op huma.Operation, statuses []int) {
	if len(statuses) == 1 {
		return
	}
	responses := d.api.OpenAPI().Paths[op.Path].Post.Responses // only POST routes have several
	for _, status := range statuses[1:] {
		response := *responses[strconv.Itoa(statuses[0])]
		response.Description = http.StatusText(status)
		responses[strconv.Itoa(status)] = &response
	}
}
