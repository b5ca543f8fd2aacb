package main

import (
	"maps"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// finding is what one place in one valid object shows of a field.
type finding struct {
	member
	// facts hold only if every place shows them.
	facts map[string]string
	// taken and takenKeys hold the texts that a server took, and named those that it listed.
	taken, takenKeys, named []string
	// least and most are the bounds of a number, of a text's length or of a list's.
	least, most map[string]int64
	// conflicts holds, for each other pointer of a message, whether it cannot stand beside this one.
	conflicts map[string]bool
	// swaps holds the pairs of which one can take the place of the other.
	swaps      []string
	hasRefusal bool
}

// prober changes one field of a valid object at a time.
type prober struct {
	seed  runtime.Object
	known constants
	// samples holds a valid value of each pointer that a seed has.
	samples map[member]reflect.Value
}

func samplesOf(seeds []runtime.Object) map[member]reflect.Value {
	samples := map[member]reflect.Value{}
	for _, seed := range seeds {
		walk(reflect.ValueOf(seed), nil, func(at place, name string, value reflect.Value) {
			if value.Kind() == reflect.Pointer && !value.IsNil() {
				samples[memberOf(target(at[:len(at)-1].in(seed).Type()), name)] = value
			}
		})
	}
	return samples
}

func (p *prober) try(at place, change func(reflect.Value)) []metav1.StatusCause {
	object := p.seed.DeepCopyObject()
	change(at.in(object))
	return create(object)
}

// causesAt leaves out what a change has caused elsewhere, such as a mount that has lost its volume.
func causesAt(name string, causes []metav1.StatusCause) []metav1.StatusCause {
	return slices.DeleteFunc(causes, func(cause metav1.StatusCause) bool {
		path := "." + strings.ToLower(cause.Field)
		name := "." + strings.ToLower(name)
		at := strings.LastIndex(path, name+"[")
		return !strings.HasSuffix(path, name) && (at < 0 || strings.Index(path[at:], "]") != len(path[at:])-1)
	})
}

// message also says whether a server refuses anything there. If not, it does not look.
func (p *prober) message(at place, t reflect.Type) (found []finding, isChecked bool) {
	for i := range t.NumField() {
		field := t.Field(i)
		name, here := jsonName(field), at.then(i)
		if name == "" && field.Type.NumField() == 1 && !isMessage(target(field.Type.Field(0).Type)) {
			// Such a struct has other rules in each message that embeds it.
			field, here = field.Type.Field(0), here.then(0)
			name = jsonName(field)
		}
		if isTypeMeta(field) || field.Type == metadataType || t == referenceType || name == "status" && len(at) == 0 {
			continue
		}
		f := finding{member: memberOf(t, name), facts: map[string]string{}, least: map[string]int64{}, most: map[string]int64{}}
		inner := p.within(here, &f)
		if name != "" {
			p.field(here, &f)
			p.unique(here, &f)
			found = append(found, f)
		}
		found, isChecked = append(found, inner...), isChecked || f.hasRefusal
	}
	whole := p.union(at, t)
	return append(found, whole...), isChecked
}

// within probes the messages that a field holds.
func (p *prober) within(at place, f *finding) (found []finding) {
	value := reflect.Indirect(at.in(p.seed))
	var places []place
	if value.Kind() == reflect.Slice && isMessage(value.Type().Elem()) {
		for i := range value.Len() {
			places = append(places, at.then(i))
		}
	} else if value.IsValid() && isMessage(value.Type()) {
		places = []place{at}
	}
	for _, inner := range places {
		within, isChecked := p.message(inner, target(inner.in(p.seed).Type()))
		found, f.hasRefusal = append(found, within...), f.hasRefusal || isChecked
	}
	if len(places) > 0 {
		f.facts["checked"] = strconv.FormatBool(f.hasRefusal)
	}
	if !f.hasRefusal && f.name != "" {
		return nil
	}
	return found
}

func (p *prober) field(at place, f *finding) {
	value := at.in(p.seed)
	causes := func(change func(reflect.Value)) []metav1.StatusCause {
		causes := p.try(at, change)
		f.hasRefusal = f.hasRefusal || len(causes) > 0
		return causesAt(f.name, causes)
	}
	t := target(value.Type())
	isRequired := !value.IsZero() && !isMessage(value.Type()) && value.Type() != quantityType && len(causes(reflect.Value.SetZero)) > 0
	f.facts["required"] = strconv.FormatBool(isRequired && !p.goesWithASibling(at))

	// put stores one value: in the field, as the first item, or under a key.
	put := set
	switch {
	case t.Kind() == reflect.Slice && t.Elem().Kind() != reflect.Uint8:
		p.list(value, f, causes)
		t, put = t.Elem(), func(list reflect.Value, item any) {
			if list.Len() == 0 {
				list.Set(reflect.MakeSlice(list.Type(), 1, 1))
			}
			set(list.Index(0), item)
		}
	case t.Kind() == reflect.Map:
		first, item := reflect.ValueOf("a").Convert(t.Key()), reflect.Zero(t.Elem())
		if value.Len() > 0 {
			first = slices.MinFunc(value.MapKeys(), func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
			item = value.MapIndex(first)
		} else if t.Elem().Kind() != reflect.String {
			return
		}
		store := func(m, key, item reflect.Value) {
			if m.IsNil() {
				m.Set(reflect.MakeMap(m.Type()))
			}
			m.SetMapIndex(key.Convert(m.Type().Key()), item.Convert(m.Type().Elem()))
		}
		f.takenKeys = slices.DeleteFunc(slices.Clone(texts), func(key string) bool {
			return len(causes(func(m reflect.Value) { store(m, reflect.ValueOf(key), item) })) > 0
		})
		t, put = t.Elem(), func(m reflect.Value, item any) { store(m, first, reflect.ValueOf(item)) }
	}
	causesOf := func(item any) []metav1.StatusCause { return causes(func(field reflect.Value) { put(field, item) }) }
	takes := func(item any) bool { return len(causesOf(item)) == 0 }
	switch t.Kind() {
	case reflect.String:
		p.text(value, t, f, causesOf)
	case reflect.Int32, reflect.Int64:
		p.number(value, t, f, func(number int64) bool { return takes(number) })
	}
	switch t {
	case quantityType:
		if f.least["minimum"] = 0; takes(resource.MustParse("-1")) {
			f.least["minimum"] = math.MinInt64
		} else if !takes(resource.MustParse("1")) && value.IsZero() {
			delete(f.least, "minimum")
		}
	case intOrStringType:
		for _, item := range intsOrStrings {
			if takes(item) {
				f.taken = append(f.taken, item.String())
			}
		}
		f.facts["sort"] = "int or string"
	}
}

// goesWithASibling is whether a field may be left out if another of its message is too.
func (p *prober) goesWithASibling(at place) bool {
	parent := at[:len(at)-1]
	for i := range target(parent.in(p.seed).Type()).NumField() {
		clear := func(message reflect.Value) {
			reflect.Indirect(message).Field(at[len(at)-1]).SetZero()
			reflect.Indirect(message).Field(i).SetZero()
		}
		if len(p.try(parent, clear)) == 0 {
			return true
		}
	}
	return false
}

var quoted = regexp.MustCompile(`"([^"]*)"`)

func (p *prober) text(value reflect.Value, t reflect.Type, f *finding, causesOf func(any) []metav1.StatusCause) {
	takes := func(text string) bool { return len(causesOf(text)) == 0 }
	for _, cause := range causesOf("zzz") {
		if _, list, ok := strings.Cut(cause.Message, "supported values:"); ok {
			for _, match := range quoted.FindAllStringSubmatch(list, -1) {
				f.named = append(f.named, match[1])
			}
		}
	}
	constants := slices.DeleteFunc(slices.Clone(p.known.of(t)), func(text string) bool { return !takes(text) })
	f.named = append(f.named, constants...)
	f.taken = slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return !takes(text) })
	if own := reflect.Indirect(value); own.Kind() == reflect.String && own.Len() > 0 {
		f.taken = append(f.taken, own.String())
	}
	f.facts["sort"] = "text"
	if value.Kind() != reflect.String {
		f.facts["not_empty"] = strconv.FormatBool(!takes(""))
	}
	const beyondAnyLimit = 1 << 16
	if takes(letters(15)) {
		f.most["max_length"] = lastTaken(15, beyondAnyLimit, func(length int64) bool { return takes(letters(int(length))) })
	} else if len(f.taken) > 0 {
		f.most["max_length"] = math.MaxInt64
	}
}

// lastTaken searches from a value that is taken towards end. If that is taken too, there is no bound.
func lastTaken(taken, end int64, takes func(int64) bool) int64 {
	if takes(end) {
		return map[bool]int64{true: math.MaxInt64, false: math.MinInt64}[end > taken]
	}
	for middle := taken + (end-taken)/2; middle != taken; middle = taken + (end-taken)/2 {
		if takes(middle) {
			taken = middle
		} else {
			end = middle
		}
	}
	return taken
}

func (p *prober) number(value reflect.Value, t reflect.Type, f *finding, takes func(int64) bool) {
	starts := []int64{1, 600, 30000}
	if own := reflect.Indirect(value); own.CanInt() && own.Int() != 0 {
		starts = []int64{own.Int()}
	}
	start := slices.IndexFunc(starts, takes)
	if start < 0 {
		return
	}
	end := map[bool]int64{true: math.MaxInt32, false: 1 << 61}[t.Kind() == reflect.Int32]
	least, most := lastTaken(starts[start], -end, takes), lastTaken(starts[start], end, takes)
	// A bound that is another number of the object relates the two.
	walk(reflect.ValueOf(p.seed), nil, func(_ place, _ string, other reflect.Value) {
		if other = reflect.Indirect(other); other.IsValid() && other.Type() == intOrStringType {
			other = other.FieldByName("IntVal")
		}
		isNear := func(bound int64) bool { return bound > 1 && max(bound-other.Int(), other.Int()-bound) <= 1 }
		if other.CanInt() && isNear(least) {
			least = math.MinInt64
		}
		if other.CanInt() && isNear(most) {
			most = math.MaxInt64
		}
	})
	f.least["minimum"], f.most["maximum"] = least, most
}

var mostItems = regexp.MustCompile(`at most (\d+) items`)

func (p *prober) list(value reflect.Value, f *finding, causes func(func(reflect.Value)) []metav1.StatusCause) {
	if value.Len() == 0 {
		return
	}
	repeat := func(times int) func(reflect.Value) {
		return func(list reflect.Value) {
			for range times {
				list.Set(reflect.Append(list, list.Index(0)))
			}
		}
	}
	f.most["max_items"] = math.MaxInt64
	for _, cause := range causes(repeat(300)) {
		if match := mostItems.FindStringSubmatch(cause.Message); match != nil {
			f.most["max_items"], _ = strconv.ParseInt(match[1], 10, 64)
		}
	}
}

// unique finds the text by which the items of a list must differ: a member's name, or "." for the item.
func (p *prober) unique(at place, f *finding) {
	value := at.in(p.seed)
	if value.Kind() != reflect.Slice || value.Len() == 0 || value.Type().Elem().Kind() == reflect.Uint8 {
		return
	}
	causes := p.try(at, func(list reflect.Value) { list.Set(reflect.Append(list, list.Index(0))) })
	if len(causes) == 0 {
		f.facts["unique"] = "false"
	}
	for _, cause := range causes {
		_, key, isThere := strings.Cut(cause.Field, f.name+"["+strconv.Itoa(value.Len())+"]")
		if !isThere || cause.Type != metav1.CauseTypeFieldValueDuplicate && !strings.Contains(cause.Message, "unique") {
			continue
		}
		if item := value.Type().Elem(); item.Kind() == reflect.String {
			f.facts["unique"] = "."
		} else if isMessage(item) && slices.ContainsFunc(reflect.VisibleFields(item), func(field reflect.StructField) bool {
			return "."+jsonName(field) == key && target(field.Type).Kind() == reflect.String
		}) {
			f.facts["unique"] = key[1:]
		}
	}
}

// union tries each other pointer of a message beside those that are set, and none at all.
func (p *prober) union(at place, t reflect.Type) (found []finding) {
	message, pointers, isKnown := reflect.Indirect(at.in(p.seed)), map[string]int{}, true
	for i := range t.NumField() {
		if name := jsonName(t.Field(i)); t.Field(i).Type.Kind() == reflect.Pointer {
			pointers[name], isKnown = i, isKnown && p.samples[memberOf(t, name)].IsValid()
		}
	}
	whole := finding{member: memberOf(t, ""), conflicts: map[string]bool{}, facts: map[string]string{}}
	for _, other := range slices.Sorted(maps.Keys(pointers)) {
		sample := p.samples[memberOf(t, other)]
		if !sample.IsValid() {
			continue
		}
		isRefused := message.Field(pointers[other]).IsNil() && len(p.try(at.then(pointers[other]), func(field reflect.Value) {
			field.Set(sample)
		})) > 0
		for name, i := range pointers {
			if !message.Field(i).IsNil() && name != other {
				whole.conflicts[name+","+other] = isRefused
				swap := func(message reflect.Value) {
					reflect.Indirect(message).Field(i).SetZero()
					reflect.Indirect(message).Field(pointers[other]).Set(sample)
				}
				if isRefused && len(p.try(at, swap)) == 0 {
					whole.swaps = append(whole.swaps, name+","+other, other+","+name)
				}
			}
		}
	}
	needsOne := len(p.try(at, func(message reflect.Value) {
		for _, i := range pointers {
			reflect.Indirect(message).Field(i).SetZero()
		}
	})) > 0
	whole.facts["one_required"] = strconv.FormatBool(needsOne && isKnown)
	whole.facts["pointers"] = strings.Join(slices.Sorted(maps.Keys(pointers)), ",")
	return []finding{whole}
}
