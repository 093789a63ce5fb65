package kernel

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Shape describes the Values that an argument or a policy key may hold. The
// reducer checks them by it, and intake reads what people write by it.
type Shape struct {
	Type Type // Absent admits any Value
	Form Form
	// Min and Max bound an integer. A Max of zero is no bound.
	Min, Max int64
	// Choices, if any, are the only strings allowed.
	Choices []string
	// Item is the Shape of a list's items, or of a map's entries when their
	// keys are free. A map without it has Fields and no other key.
	Item   *Shape
	Fields []Field
}

// Field is one key of a map.
type Field struct {
	Name     string
	Shape    Shape
	Required bool
}

// Form tells intake how people write a value, and what to make of it.
type Form uint8

// The Forms.
const (
	Plain        Form = iota
	NameForm          // an identifier, as ValidName defines it
	ContentForm       // text that is kept only as its digest
	DurationForm      // "30m", held in milliseconds
	WindowForm        // a calendar unit's name, or a duration
	AmountForm        // a quantity of the meter that its key or its sibling "meter" names
	LevelForm         // a reading such as "71.5 C", held in thousandths
	PercentForm       // "80%"
	ScopeForm         // a path pattern that grants: a bare name is at the workspace's top
	GuardForm         // a path pattern that restricts: a bare name is anywhere in it
	HostForm          // a host, or "*." and a domain
)

// Common Shapes.
var (
	Text     = Shape{Type: StringType}
	Name     = Shape{Type: StringType, Form: NameForm}
	Content  = Shape{Type: StringType, Form: ContentForm}
	Count    = Shape{Type: IntType}
	Amount   = Shape{Type: IntType, Form: AmountForm}
	Duration = Shape{Type: IntType, Form: DurationForm, Min: 1, Max: MaxTime}
)

// OneOf is the Shape of a string with fixed choices.
func OneOf(choices ...string) Shape { return Shape{Type: StringType, Choices: choices} }

// ListOf is the Shape of a list.
func ListOf(item Shape) Shape { return Shape{Type: ListType, Item: &item} }

// MapOf is the Shape of a map whose keys are any names.
func MapOf(item Shape) Shape { return Shape{Type: MapType, Item: &item} }

// Record is the Shape of a map with known keys.
func Record(fields ...Field) Shape { return Shape{Type: MapType, Fields: fields} }

// Required declares a key that must be present.
func Required(name string, s Shape) Field { return Field{name, s, true} }

// Optional declares a key that may be left out.
func Optional(name string, s Shape) Field { return Field{name, s, false} }

// Entry returns the Shape of a map's entry, and whether it may have that key.
func (s *Shape) Entry(key string) (*Shape, bool) {
	if s.Item != nil {
		return s.Item, ValidName(key)
	}
	for i := range s.Fields {
		if s.Fields[i].Name == key {
			return &s.Fields[i].Shape, true
		}
	}
	return nil, false
}

// Keys returns the names of a map's Fields.
func (s *Shape) Keys() []string {
	keys := make([]string, len(s.Fields))
	for i, f := range s.Fields {
		keys[i] = f.Name
	}
	return keys
}

// Check returns the first place where v departs from the Shape, or nil.
func (s *Shape) Check(v Value) *Fault {
	if s.Type == Absent {
		return nil
	}
	if v.Type() != s.Type {
		return Faultf("must be %s", s.Type)
	}
	switch s.Type {
	case IntType:
		if v.Int() < s.Min {
			return Faultf("must be at least %d", s.Min)
		}
		if s.Max != 0 && v.Int() > s.Max {
			return Faultf("must be at most %d", s.Max)
		}
	case StringType:
		if s.Choices != nil && !slices.Contains(s.Choices, v.Text()) {
			return Faultf("must be one of: %s", strings.Join(s.Choices, ", "))
		}
		if s.Form == NameForm && !ValidName(v.Text()) {
			return Faultf("must be %s", NameRule)
		}
	case ListType:
		for i, item := range v.Items() {
			if fault := s.Item.Check(item); fault != nil {
				return fault.In(i)
			}
		}
	case MapType:
		return s.checkMap(v)
	}
	return nil
}

func (s *Shape) checkMap(v Value) *Fault {
	for key, value := range v.Entries() {
		entry, ok := s.Entry(key)
		if !ok {
			return Faultf("is not a known key").In(key)
		}
		if fault := entry.Check(value); fault != nil {
			return fault.In(key)
		}
	}
	for i := range s.Fields {
		if f := &s.Fields[i]; f.Required && !v.Get(f.Name).Exists() {
			return Faultf("is required").In(f.Name)
		}
	}
	return nil
}

// NameRule says what ValidName accepts.
const NameRule = "a name of 1 to 256 bytes without control characters"

// ValidName reports whether s can be an id, an actor, a kind or a meter.
func ValidName(s string) bool {
	for i := range len(s) {
		if s[i] < ' ' || s[i] == 0x7f {
			return false
		}
	}
	return s != "" && len(s) <= MaxName && validText(s) == s
}

// Fault is what is wrong with a policy or with arguments, and where.
type Fault struct {
	// Path leads to the place by keys and list positions, as in resource.budgets.0.limit.
	Path    []string
	Problem string
}

// Faultf returns a Fault at the top of a Value. The problem completes a sentence
// that begins with the place.
func Faultf(format string, args ...any) *Fault {
	return &Fault{Problem: fmt.Sprintf(format, args...)}
}

// In returns the Fault as seen from further out, through keys and positions.
func (f *Fault) In(steps ...any) *Fault {
	path := make([]string, len(steps))
	for i, step := range steps {
		if n, ok := step.(int); ok {
			step = strconv.Itoa(n)
		}
		path[i] = step.(string)
	}
	return &Fault{append(path, f.Path...), f.Problem}
}

// Place returns the Path with dots between its steps.
func (f *Fault) Place() string { return strings.Join(f.Path, ".") }

func (f *Fault) Error() string { return strings.TrimPrefix(f.Place()+" "+f.Problem, " ") }
