package main

import (
	"crypto/subtle"
	"fmt"
	"net/http"
	"regexp"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const firstStatelessRevision = "2026-07-28"

var localOrigin = regexp.MustCompile(`^http://(127\.0\.0\.1|localhost)(:[0-9]+)?$`)

func serveHTTP(server *mcp.Server, port uint64, token string) error {
	mux := http.NewServeMux()
	mux.Handle("/mcp", bothEras(server))
	return http.ListenAndServe(fmt.Sprintf("127.0.0.1:%d", port), guard(token, mux))
}

// bothEras picks a handler by revision. One SDK handler either keeps sessions,
// which elicitation needs before 2026-07-28, or serves the stateless revisions.
func bothEras(server *mcp.Server) http.Handler {
	getServer := func(*http.Request) *mcp.Server { return server }
	sessions := mcp.NewStreamableHTTPHandler(getServer, nil)
	stateless := mcp.NewStreamableHTTPHandler(getServer, &mcp.StreamableHTTPOptions{
		Stateless:                    true,
		PropagateRequestCancellation: true,
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		inSession := r.Header.Get("Mcp-Session-Id") != ""
		if !inSession && r.Header.Get("Mcp-Protocol-Version") >= firstStatelessRevision {
			stateless.ServeHTTP(w, r)
		} else {
			sessions.ServeHTTP(w, r)
		}
	})
}

func guard(token string, next http.Handler) http.Handler {
	expected := []byte("Bearer " + token)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for _, origin := range r.Header.Values("Origin") {
			if !localOrigin.MatchString(origin) {
				w.WriteHeader(http.StatusForbidden)
				return
			}
		}
		if subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), expected) != 1 {
			w.Header().Set("WWW-Authenticate", "Bearer")
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		next.ServeHTTP(w, r)
	})
}
