package random

import (
	"math"
	"strings"
)

// Pieces of text that JSON escapes, or that sit at an edge of UTF-8.
var awkwardCharacters = []string{
	`"`, `\`, "/", "<", ">", "&", "'", " ", "\n", "\r", "\t", "\b", "\f", "\x00", "\x1f",
	"\u00a0", "é", "ß", "日本語", "\u2028", "\u2029", "\ufeff", "\ufffd",
	"😀", "\U0010ffff", ":", ": ", "#", " #", "-", "%", "{", "[", ",",
}

// Go leaves these bare in JSON, and then often fails to convert that to YAML.
var yamlBreakingCharacters = []string{"\x7f", "\u0080", "\u0085", "\uffff"}

// Whole strings that YAML or a lax reader takes for something else.
var lookalikes = []string{
	"null", "~", "true", "no", "y", "On", "0", "-1", "007", "0x1f", "1e3", "1.5", "1_000", ".inf",
	"12:30", "2001-02-03", "---", "- a", "*a", "&a", "!a", "|", "=", "{}", "[]", "a\nb\n",
}

func (f *filler) text() string {
	switch f.IntN(12) {
	case 0:
		return ""
	case 1:
		return pick(f, lookalikes...)
	case 2, 3, 4:
		var text strings.Builder
		for range 1 + f.IntN(5) {
			text.WriteString(f.word(f.IntN(4)) + f.awkwardCharacter())
		}
		return text.String() + f.word(f.IntN(3))
	case 5:
		// Either side of a one-byte length prefix, and of YAML's line width.
		text := []byte(f.word(pick(f, 63, 90, 127, 128, 200)))
		for range f.IntN(2) * 12 {
			text[f.IntN(len(text))] = ' '
		}
		return string(text)
	default:
		return f.word(1 + f.IntN(32))
	}
}

func (f *filler) awkwardCharacter() string {
	if f.mayBreakEncoders && f.oneIn(8) {
		return pick(f, yamlBreakingCharacters...)
	}
	return pick(f, awkwardCharacters...)
}

func (f *filler) word(length int) string {
	return f.drawFrom("abcdefghijklmnopqrstuvwxyzABCXYZ0123456789-._", length)
}

func (f *filler) digits(length int) string {
	return f.drawFrom("000123456789", length)
}

func (f *filler) drawFrom(alphabet string, length int) string {
	drawn := make([]byte, length)
	for i := range drawn {
		drawn[i] = alphabet[f.IntN(len(alphabet))]
	}
	return string(drawn)
}

func (f *filler) bytes() []byte {
	data := make([]byte, pick(f, 0, 1, 2, 3, 16, 130))
	for i := range data {
		data[i] = byte(f.Uint32())
	}
	return data
}

func (f *filler) integer(bits int) int64 {
	largest := int64(math.MaxInt64) >> (64 - bits)
	switch f.IntN(4) {
	case 0:
		return pick(f, 0, 0, 1, -1, 127, 128, largest, -largest-1)
	case 1:
		return int64(f.Uint64()) >> (64 - bits + f.IntN(bits))
	default:
		return f.Int64N(1000)
	}
}

func (f *filler) float() float64 {
	switch f.IntN(4) {
	case 0:
		// Go's JSON switches to an exponent below 1e-6 and from 1e21.
		return pick(f, 0, math.Copysign(0, -1), 0.1, 1e-6, 1e-7, 1e20, 1e21, math.MaxFloat64, math.SmallestNonzeroFloat64)
	case 1:
		return float64(f.integer(64))
	case 2:
		return float64(f.integer(32)) / 8
	default:
		return f.NormFloat64() * math.Pow10(f.IntN(61)-30)
	}
}
