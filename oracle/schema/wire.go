package schema

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"

	"kubewire/oracle/schema/facts"
)

// confirmWireFormat checks the model against Go's real marshallers: each field,
// set alone, must add exactly the bytes that its number, label and type predict.
func confirmWireFormat(schema *model) error {
	var problems []error
	for _, m := range schema.messages {
		if err := confirmMessage(m); err != nil {
			problems = append(problems, fmt.Errorf("%s: %w", m, err))
		}
	}
	return errors.Join(problems...)
}

func confirmMessage(m *message) error {
	if sample, ok := opaqueSamples[m.goType]; ok {
		return confirmOpaque(m, sample)
	}
	zero, err := marshalRecords(reflect.New(m.goType).Interface().(goMessage))
	if err != nil {
		return err
	}
	var alwaysWritten []int
	for _, f := range m.fields {
		if !canBeNil(f) {
			alwaysWritten = append(alwaysWritten, f.Number)
		}
		if err := confirmField(m, f, zero); err != nil {
			return fmt.Errorf("field %s: %w", f.Name, err)
		}
	}
	slices.Sort(alwaysWritten)
	if written := slices.Sorted(maps.Keys(zero)); !slices.Equal(written, alwaysWritten) {
		return fmt.Errorf("Go writes fields %v of the zero value, the schema predicts %v", written, alwaysWritten)
	}
	return nil
}

// canBeNil reports whether Go leaves the field out of a zero message.
func canBeNil(f *field) bool {
	return f.Label != facts.Optional || f.Pointer || f.Scalar == "bytes" || f.message != nil && f.message.Slice
}

func confirmOpaque(m *message, sample goMessage) error {
	records, err := marshalRecords(sample)
	if err != nil {
		return err
	}
	for _, f := range m.fields {
		if !bytes.HasPrefix(records[f.Number], appendTag(nil, f.Number, f)) {
			return fmt.Errorf("field %s: Go writes %x", f.Name, records[f.Number])
		}
	}
	if len(records) != len(m.fields) {
		return fmt.Errorf("Go writes %d fields, the schema has %d", len(records), len(m.fields))
	}
	return nil
}

func confirmField(m *message, f *field, zero map[int][]byte) error {
	object := reflect.New(m.goType)
	target := object.Elem()
	if !m.Slice {
		target = target.FieldByIndex(f.goIndex)
	}
	record, err := setSample(target, f)
	if err != nil {
		return err
	}
	got, err := marshalRecords(object.Interface().(goMessage))
	if err != nil {
		return err
	}
	want := maps.Clone(zero)
	want[f.Number] = record
	if !maps.EqualFunc(got, want, bytes.Equal) {
		return fmt.Errorf("Go writes %x, the schema predicts %x", got, want)
	}
	return nil
}

// setSample puts one value into a field and returns its predicted record.
func setSample(target reflect.Value, f *field) ([]byte, error) {
	if f.Label == facts.Optional && !f.Pointer {
		return setSampleElement(target, f.Number, f)
	}
	element := reflect.New(target.Type().Elem()).Elem()
	if f.Label == facts.Map {
		const key = "key"
		value, err := setSampleElement(element, 2, f)
		target.Set(reflect.MakeMap(target.Type()))
		target.SetMapIndex(reflect.ValueOf(key).Convert(target.Type().Key()), element)
		entry := protowire.AppendString(protowire.AppendTag(nil, 1, protowire.BytesType), key)
		tag := protowire.AppendTag(nil, protowire.Number(f.Number), protowire.BytesType)
		return protowire.AppendBytes(tag, append(entry, value...)), err
	}
	record, err := setSampleElement(element, f.Number, f)
	if f.Pointer {
		target.Set(element.Addr())
	} else {
		target.Set(reflect.Append(target, element))
	}
	return record, err
}

func setSampleElement(target reflect.Value, number int, f *field) ([]byte, error) {
	const text = "sample"
	record := appendTag(nil, number, f)
	switch f.Scalar {
	case "bool":
		target.SetBool(true)
		return protowire.AppendVarint(record, 1), nil
	case "int32", "int64":
		// The minimum tells the two widths apart, and both from zigzag.
		minimum := int64(math.MinInt64)
		if f.Scalar == "int32" {
			minimum = math.MinInt32
		}
		target.SetInt(minimum)
		return protowire.AppendVarint(record, uint64(minimum)), nil
	case "double":
		target.SetFloat(math.Pi)
		return protowire.AppendFixed64(record, math.Float64bits(math.Pi)), nil
	case "string":
		target.SetString(text)
		return protowire.AppendString(record, text), nil
	case "bytes":
		target.SetBytes([]byte(text))
		return protowire.AppendString(record, text), nil
	}
	if err := setSampleMessage(target, f.message); err != nil {
		return nil, err
	}
	body, err := target.Addr().Interface().(goMessage).Marshal()
	return protowire.AppendBytes(record, body), err
}

// setSampleMessage makes a message differ from its zero value where it can, or
// two fields of one type could swap numbers unnoticed.
func setSampleMessage(target reflect.Value, m *message) error {
	if sample, ok := opaqueSamples[m.goType]; ok {
		target.Set(reflect.ValueOf(sample).Elem())
		return nil
	}
	if len(m.fields) == 0 {
		return nil
	}
	// Preferring a scalar ends the descent into recursive messages.
	f := m.fields[max(0, slices.IndexFunc(m.fields, func(f *field) bool { return f.message == nil }))]
	if !m.Slice {
		target = target.FieldByIndex(f.goIndex)
	}
	_, err := setSample(target, f)
	return err
}

func appendTag(record []byte, number int, f *field) []byte {
	wireType := protowire.BytesType
	switch f.Scalar {
	case "bool", "int32", "int64":
		wireType = protowire.VarintType
	case "double":
		wireType = protowire.Fixed64Type
	}
	return protowire.AppendTag(record, protowire.Number(number), wireType)
}

// marshalRecords returns the bytes that Go writes for each field number.
func marshalRecords(object goMessage) (map[int][]byte, error) {
	data, err := object.Marshal()
	if err != nil {
		return nil, err
	}
	records := map[int][]byte{}
	for len(data) > 0 {
		number, _, length := protowire.ConsumeField(data)
		if length < 0 {
			return nil, protowire.ParseError(length)
		}
		records[int(number)] = append(records[int(number)], data[:length]...)
		data = data[length:]
	}
	return records, nil
}
