// This program is built beside a client that oapi-codegen has generated.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"
)

func main() {
	ctx := context.Background()
	client := must(NewClientWithResponses(os.Args[1]))
	fmt.Println(must(client.GetHealthWithResponse(ctx)).JSON200.Status)

	inbox := must(client.CreateInboxWithResponse(ctx, nil, InboxRequest{})).JSON201
	mail := strings.NewReader("To: " + inbox.Address + "\r\n\r\nYour code is 481516\r\n")
	must(client.DeliverMessageWithBodyWithResponse(ctx, nil, "message/rfc822", mail))

	var noWait int64
	request := ClaimRequest{Inbox: &inbox.Id, Code: &CodeSpec{}, WaitMs: &noWait}
	receipt := must(client.ClaimWithResponse(ctx, nil, request)).JSON201
	fmt.Println(receipt.Verdict, *receipt.Code)
	fmt.Println(must(client.ClaimWithResponse(ctx, nil, request)).JSON424.Verdict)
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
