package main

import (
	"encoding/json"
	"reflect"
	"strconv"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	readOnly = true
	writes   = false
)

func addTools(s *mcp.Server, r root, d *dates) {
	addTool(s, "echo_text", readOnly, "Returns the text unchanged.", echoText)
	addTool(s, "add_numbers", readOnly, "Adds two numbers.", addNumbers)
	addTool(s, "count_to", readOnly, "Counts up, reporting progress.", countTo)
	addTool(s, "ask_name", readOnly, "Asks the user for a name and greets them.", askName)
	addTool(s, "ask_model", readOnly, "Asks the client's model.", askModel)
	addTool(s, "list_roots", readOnly, "Lists the client's roots.", listRoots)
	addTool(s, "enable_dates", writes, "Adds the weekday tool.", d.enable)
	addTool(s, "read_file", readOnly, "Reads a UTF-8 file, or some of its lines.", r.readFile)
	addTool(s, "write_file", writes, "Writes a UTF-8 file, creating its folders.", r.writeFile)
	addTool(s, "list_files", readOnly, "Lists a folder.", r.listFiles)
	addTool(s, "preview_image", readOnly, "Returns an image file as image content.", r.previewImage)
	addTool(s, "edit_file", writes, "Replaces text in a file.", r.editFile)
	addTool(s, "grep", readOnly, "Finds the lines that contain a fixed string.", r.grep)
	addTool(s, "bash", writes, "Runs a command with bash.", r.bash)
}

// addTool registers a handler. The SDK turns an error from it into a refusal.
func addTool[In, Out any](s *mcp.Server, name string, isReadOnly bool, description string, h mcp.ToolHandlerFor[In, Out]) {
	tool := &mcp.Tool{
		Name:        name,
		Description: description,
		Annotations: &mcp.ToolAnnotations{ReadOnlyHint: isReadOnly},
		InputSchema: schemaFor[In](),
	}
	if reflect.TypeFor[Out]() != reflect.TypeFor[any]() {
		tool.OutputSchema = schemaFor[Out]()
	}
	mcp.AddTool(s, tool, h)
}

// schemaFor runs the SDK's generator, then adds what the min, max, format and default tags say.
func schemaFor[T any]() *jsonschema.Schema {
	schema, err := jsonschema.For[T](nil)
	if err != nil {
		panic(err)
	}
	refine(schema, reflect.TypeFor[T]())
	return schema
}

func refine(schema *jsonschema.Schema, t reflect.Type) {
	switch t.Kind() {
	case reflect.Pointer:
		// The generator allows null for pointers and slices, but no result holds nil.
		schema.Type, schema.Types = "object", nil
		refine(schema, t.Elem())
	case reflect.Slice:
		schema.Type, schema.Types = "array", nil
		refine(schema.Items, t.Elem())
	case reflect.Struct:
		// The generator forbids unknown keys, which the other servers ignore.
		schema.AdditionalProperties = nil
		if schema.Properties == nil {
			schema.Properties = map[string]*jsonschema.Schema{}
		}
		for i, name := range schema.PropertyOrder {
			field, property := t.Field(i), schema.Properties[name]
			refine(property, field.Type)
			property.Minimum, property.Maximum = bound(field, "min"), bound(field, "max")
			property.Format = field.Tag.Get("format")
			if value, ok := field.Tag.Lookup("default"); ok {
				if field.Type.Kind() == reflect.String {
					value = strconv.Quote(value)
				}
				property.Default = json.RawMessage(value)
			}
		}
	}
}

func bound(field reflect.StructField, tag string) *float64 {
	text, ok := field.Tag.Lookup(tag)
	if !ok {
		return nil
	}
	value, err := strconv.ParseFloat(text, 64)
	if err != nil {
		panic(err)
	}
	return &value
}

func textResult(text string) (*mcp.CallToolResult, any, error) {
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}, nil, nil
}
