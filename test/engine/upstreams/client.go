// The tracker's get_issue, through Go's default HTTP client.
package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
)

type object = map[string]any

func getIssue(id int) (string, error) {
	request, err := http.NewRequest("GET", fmt.Sprintf("https://api.tracker.invalid/issues/%d", id), nil)
	if err != nil {
		return "", err
	}
	request.Header.Set("Authorization", "Bearer "+os.Getenv("TRACKER_TOKEN"))
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return string(body), err
}

func main() {
	input, output := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for {
		var message struct {
			ID     any
			Method string
			Params struct{ Arguments struct{ ID int } }
		}
		if input.Decode(&message) != nil {
			return
		}
		reply := object{"jsonrpc": "2.0", "id": message.ID}
		switch message.Method {
		case "initialize":
			info := object{"name": "tracker", "version": "1.0.0"}
			reply["result"] = object{"protocolVersion": "2025-11-25", "capabilities": object{"tools": object{}}, "serverInfo": info}
		case "tools/list":
			tool := object{"name": "get_issue", "inputSchema": object{"type": "object"}, "annotations": object{"readOnlyHint": true}}
			reply["result"] = object{"tools": []object{tool}}
		case "tools/call":
			text, err := getIssue(message.Params.Arguments.ID)
			reply["result"] = object{"content": []object{{"type": "text", "text": text}}, "isError": err != nil}
		default:
			reply["error"] = object{"code": -32601, "message": "Method not found"}
		}
		if message.ID != nil && output.Encode(reply) != nil {
			return
		}
	}
}
