package schema

import (
	"strings"
	"testing"
)

func TestWhatBreaksAProgramIsListed(t *testing.T) {
	file := func(lines ...string) string {
		return dirWith(t, tree{"x/g/v1/generated.proto": describedHeader + strings.Join(lines, "\n")})
	}
	before := file("message A {", "  optional int32 x = 1;", "  optional bool y = 2;", "  optional bool z = 3;", "}",
		`option (kubewire.constant) = {name: "S.A", value: "a"};`)
	after := file("message A {", "  optional int64 x = 1 [(kubewire.pointer) = true, (kubewire.omit_empty) = true];",
		"  optional bool y = 2 [(kubewire.removed) = true];", "  optional bool added = 4;", "}",
		`option (kubewire.constant) = {name: "S.A", value: "A", releases: "1.39-"};`)
	const want = "- `g/v1.A.x` was `optional int32 = 1`, and is `optional int64 = 1 (kubewire.pointer) = true`.\n" +
		"- `g/v1.A.z` is gone.\n" +
		"- `g/v1.S.A` was `\"a\"`, and is `\"A\"`.\n"
	var out strings.Builder
	if err := ListChanges(before, after, &out); err != nil || out.String() != want {
		t.Errorf("%v:\n%s", err, &out)
	}
	wantError(t, ListChanges(t.TempDir(), after, &out), "holds no messages")
}
