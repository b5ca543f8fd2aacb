package main

import (
	"net/netip"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation"
)

// texts tell the formats apart.
var texts = append(strings.Fields(`abc a a-b a.b a_b Abc 1ab 123 a/b example.com/a Example.com/a a/b/c /a /a/b ../a a/../b
	/a/../b ..a .. . a..b -a a- a--b a:b a=b a%b é * *.a.com 10.0.0.1 fd00::1 10.0.0.0/8 fd00::/64`),
	"a b", "a\nb", letters(15), letters(16), letters(63), letters(64), letters(253), letters(254), letters(2000))

func letters(count int) string { return strings.Repeat("a", count) }

func passes(check func(string) []string) func(string) bool {
	return func(text string) bool { return len(check(text)) == 0 }
}

func staysWithin(path string) bool { return !slices.Contains(strings.Split(path, "/"), "..") }

func isRelative(path string) bool { return staysWithin(path) && path[0] != '/' }

// textFormats are the values of the option `format`. A field has one only if a server
// agrees with it on every text.
var textFormats = map[string]func(string) bool{
	"dns_label":     passes(validation.IsDNS1123Label),
	"dns_subdomain": passes(validation.IsDNS1123Subdomain),
	"label_key":     passes(validation.IsQualifiedName),
	"label_value":   passes(validation.IsValidLabelValue),
	"port_name":     passes(validation.IsValidPortName),
	"config_key":    passes(validation.IsConfigMapKey),
	"env_name":      passes(validation.IsRelaxedEnvVarName),
	"header_name":   passes(validation.IsHTTPHeaderName),
	"path_segment":  passes(content.IsPathSegmentName),
	"inner_path":    staysWithin,
	"relative_path": isRelative,
	"file_path":     func(path string) bool { return isRelative(path) && !strings.HasPrefix(path, "..") },
	"ip":            func(text string) bool { _, err := netip.ParseAddr(text); return err == nil },
	"cidr":          func(text string) bool { _, err := netip.ParsePrefix(text); return err == nil },
}

var intsOrStrings = []intstr.IntOrString{
	intstr.FromInt32(-1), intstr.FromInt32(1), intstr.FromInt32(65535), intstr.FromInt32(65536),
	intstr.FromString("http"), intstr.FromString("a.b"), intstr.FromString("50%"), intstr.FromString("101%"),
}

// intOrStringFormats say which of those a field takes.
var intOrStringFormats = map[string][]string{
	"port":             {"1", "65535", "http"},
	"count_or_percent": {"1", "65535", "65536", "50%", "101%"},
	"count_or_share":   {"1", "65535", "65536", "50%"},
}
