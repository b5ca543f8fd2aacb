package schema

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"path"
	"reflect"
	"strings"

	"k8s.io/client-go/rest"

	"kubewire/oracle/schema/facts"
)

// probeName is passed for every namespace and object name.
const probeName = "probe"

// pathRecorder is a transport that notes each request's path and sends nothing.
type pathRecorder struct{ paths []string }

func (r *pathRecorder) RoundTrip(request *http.Request) (*http.Response, error) {
	r.paths = append(r.paths, request.URL.Path)
	return nil, errors.New("request recorded, not sent")
}

// observeResources sets plural and scope from the URLs that the typed clients
// request.
func observeResources(schema *model) error {
	recorder := &pathRecorder{}
	config := &rest.Config{Host: "http://schema.invalid", Transport: recorder, QPS: -1}
	var problems []error
	for _, clientset := range clientsets(config) {
		for _, groupClient := range typedClients(reflect.ValueOf(clientset)) {
			for _, resourceClient := range typedClients(groupClient) {
				problems = append(problems, observeResource(schema, resourceClient, recorder))
			}
		}
	}
	for _, m := range schema.messages {
		if nameOf(m.goType) == facts.Binding {
			m.Plural, m.Scope = "bindings", "NAMESPACED"
		}
	}
	return errors.Join(problems...)
}

// typedClients calls the getters one level down: CoreV1() on a clientset,
// Pods(namespace) on a group's client.
func typedClients(parent reflect.Value) []reflect.Value {
	var clients []reflect.Value
	for _, method := range parent.Methods() {
		signature := method.Type()
		if signature.NumOut() == 1 && strings.Contains(signature.Out(0).PkgPath(), "/typed/") {
			clients = append(clients, callWithProbes(method)[0])
		}
	}
	return clients
}

func observeResource(schema *model, client reflect.Value, recorder *pathRecorder) error {
	method, nameSuffix := client.MethodByName("Get"), "/"+probeName
	if !method.IsValid() {
		// Reviews can only be created.
		method, nameSuffix = client.MethodByName("Create"), ""
	}
	if !method.IsValid() {
		// Evictions have a client, but are a subresource of pods.
		return nil
	}
	m := schema.byGoType[method.Type().Out(0).Elem()]
	if m == nil || !m.Kind {
		return fmt.Errorf("%s does not return a known kind", client.Type())
	}
	recorder.paths = nil
	callWithProbes(method)
	if len(recorder.paths) != 1 {
		return fmt.Errorf("%s: expected one request, saw %q", m, recorder.paths)
	}

	requested := recorder.paths[0]
	plural := path.Base(strings.TrimSuffix(requested, nameSuffix))
	switch prefix := schema.urlPrefix(m); requested {
	case path.Join(prefix, plural) + nameSuffix:
		m.Plural, m.Scope = plural, "CLUSTER"
	case path.Join(prefix, "namespaces", probeName, plural) + nameSuffix:
		m.Plural, m.Scope = plural, "NAMESPACED"
	default:
		return fmt.Errorf("%s: %s is not a resource directly under %s", m, requested, prefix)
	}
	return nil
}

// urlPrefix is where the group and version of a message's package are served.
func (schema *model) urlPrefix(m *message) string {
	for _, pkg := range schema.packages {
		if pkg.importPath == m.goType.PkgPath() && pkg.groupVersion != nil {
			if pkg.groupVersion.Group == "" {
				return "/api/" + pkg.groupVersion.Version
			}
			return "/apis/" + pkg.groupVersion.String()
		}
	}
	return ""
}

func callWithProbes(method reflect.Value) []reflect.Value {
	var arguments []reflect.Value
	for parameter := range method.Type().Ins() {
		argument := reflect.Zero(parameter)
		switch {
		case parameter == reflect.TypeFor[context.Context]():
			argument = reflect.ValueOf(context.Background())
		case parameter.Kind() == reflect.String:
			argument = reflect.ValueOf(probeName)
		case parameter.Kind() == reflect.Pointer:
			argument = reflect.New(parameter.Elem())
		}
		arguments = append(arguments, argument)
	}
	return method.Call(arguments)
}
